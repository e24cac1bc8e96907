// The share of a pair's exchange that gets past its blockers: what points on one polygon see of the other, over
// what they would see with nothing between. It weights them by the kernel, and always lies from 0 to 1.

#define MAX_LEVELS 13
#define MAX_CUTS 5

typedef struct {
    double seen;
    double open;
    double error;
    int cells_left;
    bool any_seen;
    bool any_hidden;
    bool overflows;
} Tally;

// Two rules of degree three on a square part of a quad: Gauss's, and one of the middle and the corners, which
// few edges of shadows can pass unnoticed. Their errors have opposite signs.
bool add_cell(World world, Sight sight, const Vec* quad, double u, double v, double width, double tolerance,
              Tally* tally) {
    const double corner_place = 0.499;
    const double corner_weight = 1 / (48 * corner_place * corner_place);
    Factors sum = {0, 0};
    Factors difference = {0, 0};
    for (int i = 8; i >= 0; --i) {
        // A whole quad whose middle and corners are all in light, or all in shadow, needs no second opinion.
        if (i == 3 && width == 1 && !(tally->any_seen && tally->any_hidden)) {
            sum.seen /= 0.4;
            sum.open /= 0.4;
            break;
        }
        const double off = i < 4 ? 0.2886751345948129 : i < 8 ? corner_place : 0;
        double weight = width * width * (i < 4 ? 0.25 : i < 8 ? corner_weight : 1 - 4 * corner_weight);
        const Vec eye = point_on(quad, sight.eye_normal, u + width * (0.5 + (i % 2 == 0 ? off : -off)),
                                 v + width * (0.5 + (i / 2 % 2 == 0 ? off : -off)), &weight);
        const Factors here = factors_at(world, sight, eye);
        tally->overflows = tally->overflows || here.open < 0;
        tally->any_seen = tally->any_seen || here.seen > 0;
        tally->any_hidden = tally->any_hidden || here.seen < here.open;
        sum.seen += weight * (i < 4 ? 0.6 : 0.4) * here.seen;
        sum.open += weight * (i < 4 ? 0.6 : 0.4) * here.open;
        difference.seen += (i < 4 ? weight : -weight) * here.seen;
        difference.open += (i < 4 ? weight : -weight) * here.open;
    }
    const double error = 0.6 * fmax(tally->any_hidden ? fabs(difference.seen) : 0.0,
                                    tally->any_seen ? fabs(difference.seen - difference.open) : 0.0);
    // Nine points that agree prove little where much is at stake.
    const bool is_doubtful = width > 0.1 && 0.004 * sum.open > tolerance;
    const bool can_split = --tally->cells_left > 0 && width * (1 << MAX_LEVELS) > 1 && !tally->overflows;
    if (can_split && (error > tolerance || is_doubtful)) return false;
    tally->seen += sum.seen;
    tally->open += sum.open;
    tally->error += error;
    return true;
}

// Errors gather along the edges of shadows, so a part of half the width gets half the tolerance.
void add_quad(World world, Sight sight, const Vec* quad, double tolerance, Tally* tally) {
    uint x = 0;
    uint y = 0;
    double width = 1;
    for (;;) {
        if (!add_cell(world, sight, quad, x * width, y * width, width, tolerance * width, tally)) {
            x *= 2;
            y *= 2;
            width /= 2;
            continue;
        }
        for (; x % 2 == 1 && y % 2 == 1; x /= 2, y /= 2) width *= 2;
        if (width == 1) return;
        y += x % 2;
        x ^= 1;
    }
}

// The view jumps where a blocker stands on the polygon of the eyes, so that is first cut along such blockers.
void add_polygon(World world, Sight sight, const Polygon* eyes, __global const Facet* own, double tolerance,
                 Tally* tally) {
    uint cuts[MAX_CUTS];
    int cut_count = 0;
    for (int i = 0; i < sight.blockers->count && cut_count < MAX_CUTS; ++i) {
        __global const Facet* blocker = world.blockers + sight.blockers->numbers[i];
        const Span span = heights_of(eyes, vec_at(blocker->normal), blocker->offset);
        if (span.low >= -own->slack || span.high <= own->slack) continue;
        Polygon outline;
        load_polygon(world, blocker, VEC(0, 0, 0), &outline);
        if (heights_of(&outline, sight.eye_normal, own->offset).low < own->radius) cuts[cut_count++] = sight.blockers->numbers[i];
    }
    for (uint sides = 0; sides < 1U << cut_count; ++sides) {
        Polygon parts[2];
        copy_polygon(eyes, &parts[0]);
        for (int i = 0; i < cut_count; ++i) {
            __global const Facet* blocker = world.blockers + cuts[i];
            const double sign = (sides >> i) % 2 == 0 ? 1 : -1;
            if (!clip(&parts[i % 2], vec_at(blocker->normal) * sign, blocker->offset * sign, 1e-6 * own->slack, &parts[1 - i % 2]))
                tally->overflows = true;
        }
        const Polygon* part = &parts[cut_count % 2];
        for (int number = 1; number + 1 < part->count; number += 2) {
            Vec quad[4];
            quad_of(part, number, quad);
            const double area = 0.5 * length(cross(quad[2] - quad[0], quad[3] - quad[1]));
            if (area > 0) add_quad(world, sight, quad, tolerance * sqrt(area / own->area), tally);
        }
    }
}

// Shadows move least when the eyes are on the polygon that looks smaller from the blockers.
bool are_eyes_on_first(World world, __global const Facet* a, __global const Facet* b, const Blockers* blockers) {
    double a_size = 0;
    double b_size = 0;
    for (int i = 0; i < blockers->count; ++i) {
        __global const Facet* blocker = world.blockers + blockers->numbers[i];
        const double to_a = fabs(dot(vec_at(blocker->normal), vec_at(a->centre)) - blocker->offset) + 0.1 * a->radius;
        const double to_b = fabs(dot(vec_at(blocker->normal), vec_at(b->centre)) - blocker->offset) + 0.1 * b->radius;
        a_size = fmax(a_size, a->radius * (to_a + to_b) / to_a);
        b_size = fmax(b_size, b->radius * (to_a + to_b) / to_b);
    }
    return a_size <= b_size;
}
