// Which blockers may stand between two polygons. Most pairs are shown to have none, or one that hides all.

typedef struct {
    uint numbers[MAX_BLOCKERS];
    int count;
    bool hides_all;
    bool overflows;
} Blockers;

typedef enum { STANDS_ASIDE, MAY_SHADE, HIDES_ALL } Verdict;

// What must hold for some t from 0 to 1: start + t * slope <= limit.
typedef struct {
    double start;
    double inverse_slope;
    double falls;  // One if the slope is negative, and else zero.
} Side;

// The bounds of the first polygon as they move and grow into those of the second: low x, y, z, then -high.
void sweep_bounds(const Polygon* a, const Polygon* b, Side* sides) {
    Vec ends[4] = {a->corners[0], -a->corners[0], b->corners[0], -b->corners[0]};
    for (int i = 1; i < a->count; ++i) {
        ends[0] = lesser(ends[0], a->corners[i]);
        ends[1] = lesser(ends[1], -a->corners[i]);
    }
    for (int i = 1; i < b->count; ++i) {
        ends[2] = lesser(ends[2], b->corners[i]);
        ends[3] = lesser(ends[3], -b->corners[i]);
    }
    for (int i = 0; i < 2; ++i) {
        const Vec inverse = 1.0 / (ends[i + 2] - ends[i] + 1e-200);
        const Side three[3] = {{ends[i].x, inverse.x, inverse.x < 0 ? 1.0 : 0.0},
                               {ends[i].y, inverse.y, inverse.y < 0 ? 1.0 : 0.0},
                               {ends[i].z, inverse.z, inverse.z < 0 ? 1.0 : 0.0}};
        for (int axis = 0; axis < 3; ++axis) sides[3 * i + axis] = three[axis];
    }
}

bool is_swept(__global const Node* node, const Side* sides) {
    double enter[6];
    double leave[6];
    for (int i = 0; i < 6; ++i) {
        const double t = (node->limits[i] - sides[i].start) * sides[i].inverse_slope;
        enter[i] = t * sides[i].falls;
        leave[i] = t - enter[i] + sides[i].falls;
    }
    const double last = fmax(fmax(fmax(enter[0], enter[1]), fmax(enter[2], enter[3])), fmax(enter[4], enter[5]));
    const double first = fmin(fmin(fmin(leave[0], leave[1]), fmin(leave[2], leave[3])), fmin(leave[4], leave[5]));
    return fmax(last - first, fmax(last - 1, -first)) <= 0;
}

// Whether some of the box lies in front of the facet.
bool rises_over(__global const Node* node, __global const Facet* facet) {
    double height = 0;
    for (int i = 0; i < 3; ++i) height += fmax(facet->normal[i] * node->limits[i], -facet->normal[i] * node->limits[i + 3]);
    return height > facet->offset;
}

// For polygons on opposite sides of the blocker's plane: the lines between their corners bound where any line
// between them crosses it. They may all pass outside one edge, or all inside all.
Verdict judge_crossings(const Polygon* a, const Polygon* b, const Polygon* blocker, Vec normal, double offset) {
    double a_heights[MAX_CORNERS];
    double b_heights[MAX_CORNERS];
    double b_insides[MAX_CORNERS];
    for (int i = 0; i < a->count; ++i) a_heights[i] = fabs(dot(normal, a->corners[i]) - offset);
    for (int j = 0; j < b->count; ++j) b_heights[j] = fabs(dot(normal, b->corners[j]) - offset);
    bool all_inside = true;
    Vec from = blocker->corners[blocker->count - 1];
    for (int edge = 0; edge < blocker->count; from = blocker->corners[edge++]) {
        const Vec inward = cross(normal, blocker->corners[edge] - from);
        for (int j = 0; j < b->count; ++j) b_insides[j] = dot(inward, b->corners[j] - from);
        double low = 0;
        double high = 0;
        for (int i = 0; i < a->count; ++i) {
            const double a_inside = dot(inward, a->corners[i] - from);
            for (int j = 0; j < b->count; ++j) {
                const double inside = a_inside * b_heights[j] + b_insides[j] * a_heights[i];
                low = inside < low ? inside : low;
                high = inside > high ? inside : high;
            }
        }
        if (high <= -1e-12 * low) return STANDS_ASIDE;
        all_inside = all_inside && low >= -1e-12 * high;
    }
    return all_inside ? HIDES_ALL : MAY_SHADE;
}

// Planes around all lines between two polygons, facing out. Each passes through an edge of one and a corner of the other.
typedef struct {
    Vec normals[2 * MAX_CORNERS];
    double offsets[2 * MAX_CORNERS];
    int count;
} Shaft;

void add_shaft_sides(const Polygon* own, const Polygon* other, Shaft* shaft) {
    Vec from = own->corners[own->count - 1];
    for (int i = 0; i < own->count && own->count > 1; from = own->corners[i++]) {
        const Vec edge = own->corners[i] - from;
        Vec normal = cross(edge, other->corners[0] - from);
        for (int j = 1; j < other->count; ++j) {
            if (dot(normal, other->corners[j] - from) > 0) normal = cross(edge, other->corners[j] - from);
        }
        // Taken from all corners, the offset is safe whatever rounding did to the normal.
        shaft->offsets[shaft->count] = fmax(heights_of(own, normal, 0).high, heights_of(other, normal, 0).high);
        shaft->normals[shaft->count++] = normal;
    }
}

void make_shaft(const Polygon* a, const Polygon* b, Shaft* shaft) {
    add_shaft_sides(a, b, shaft);
    add_shaft_sides(b, a, shaft);
}

bool is_outside(const Shaft* shaft, const Polygon* polygon) {
    for (int i = 0; i < shaft->count; ++i) {
        if (heights_of(polygon, shaft->normals[i], shaft->offsets[i]).low > 0) return true;
    }
    return false;
}

// The shaft starts with no sides.
Verdict judge_blocker(World world, uint number, const Polygon* a, __global const Facet* from, const Polygon* b,
                      __global const Facet* to, Shaft* shaft) {
    __global const Facet* blocker = world.blockers + number;
    const Vec normal = vec_at(blocker->normal);
    const double slack = fmax(blocker->slack, fmax(from->slack, to->slack));
    const Span over_a = heights_of(a, normal, blocker->offset);
    const Span over_b = heights_of(b, normal, blocker->offset);
    // A sensor has been moved just clear of what it lies on.
    const double a_slack = a->count == 1 ? 0 : slack;
    // Of a closed body, the sides that face the first polygon hide all that the others do.
    const bool goes_down = (blocker->slot & 1) != 0 && over_a.high > a_slack && over_b.low < -slack;
    const bool goes_up = (blocker->slot & 2) != 0 && over_a.low < -a_slack && over_b.high > slack;
    if (!goes_down && !goes_up) return STANDS_ASIDE;

    Polygon outline;
    load_polygon(world, blocker, VEC(0, 0, 0), &outline);
    if (heights_of(&outline, vec_at(from->normal), from->offset).high <= slack ||
        heights_of(&outline, vec_at(to->normal), to->offset).high <= slack) {
        return STANDS_ASIDE;
    }
    if (shaft->count == 0) make_shaft(a, b, shaft);
    if (is_outside(shaft, &outline)) return STANDS_ASIDE;
    if ((over_a.low >= -a_slack && over_b.high <= slack) || (over_a.high <= a_slack && over_b.low >= -slack))
        return judge_crossings(a, b, &outline, normal, blocker->offset);
    return MAY_SHADE;
}

// Returns false once there is no need to go on.
bool note_blocker(uint number, Verdict verdict, Blockers* found) {
    if (verdict == STANDS_ASIDE) return true;
    found->hides_all = verdict == HIDES_ALL;
    found->overflows = !found->hides_all && found->count == MAX_BLOCKERS;
    if (found->hides_all || found->overflows) return false;
    found->numbers[found->count++] = number;
    return true;
}

bool try_blocker(World world, uint number, const Polygon* a, __global const Facet* from, const Polygon* b,
                 __global const Facet* to, Shaft* shaft, Blockers* found) {
    return note_blocker(number, judge_blocker(world, number, a, from, b, to, shaft), found);
}

// What the members of a team tell each other about their nodes.
typedef struct {
    uint next_places[MAX_TEAM];
    uint numbers[MAX_TEAM];
    Verdict verdicts[MAX_TEAM];
} Findings;

// A team tries consecutive nodes at once. Those under a box that is missed are missed too, and so do no harm.
void find_blockers(World world, const Polygon* a, __global const Facet* from, const Polygon* b,
                   __global const Facet* to, SHARED Findings* findings, Blockers* found) {
    found->count = 0;
    found->hides_all = found->overflows = false;
    Side sides[6];
    sweep_bounds(a, b, sides);
    Shaft shaft;
    shaft.count = 0;
    if (MAX_TEAM > 1) make_shaft(a, b, &shaft);
    bool goes_on = true;
    for (uint place = 0; goes_on && place < world.node_count;) {
        const bool has_node = place + MEMBER < world.node_count;
        __global const Node* node = world.nodes + place + (has_node ? MEMBER : 0);
        const bool is_met = has_node && is_swept(node, sides) && rises_over(node, from) && rises_over(node, to);
        findings->next_places[MEMBER] = is_met ? place + MEMBER + 1 : has_node ? node->after : world.node_count;
        findings->numbers[MEMBER] = node->blocker;
        findings->verdicts[MEMBER] =
            is_met && node->blocker != NO_BLOCKER ? judge_blocker(world, node->blocker, a, from, b, to, &shaft) : STANDS_ASIDE;
        WAIT_FOR_TEAM;
        for (int i = 0; i < TEAM; ++i) {
            place = findings->next_places[i] > place ? findings->next_places[i] : place;
            goes_on = goes_on && note_blocker(findings->numbers[i], findings->verdicts[i], found);
        }
        WAIT_FOR_TEAM;
    }
}
