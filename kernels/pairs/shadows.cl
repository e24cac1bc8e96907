// What one point sees of a polygon, with the shadows of blockers cut out of it exactly.

// The polygon that is looked at, from points on the other.
typedef struct {
    const Polygon* polygon;
    __global const Facet* facet;
    Vec eye_normal;
    const Blockers* blockers;
    bool is_backward;  // The eyes are on the target, and light still goes from the source.
} Sight;

typedef struct {
    double seen;
    double open;  // With nothing in the way. Below zero if the pieces found no room.
} Factors;

// The planes through the origin and the blocker's edges, facing into its shadow. Returns their number.
int cone_of(World world, Sight sight, __global const Facet* blocker, Vec eye, Vec* planes) {
    Polygon whole;
    Polygon near;
    load_polygon(world, blocker, eye, &whole);
    const double side = dot(vec_at(blocker->normal), whole.corners[0]);
    if ((blocker->slot & ((side < 0) != sight.is_backward ? 1 : 2)) == 0) return 0;
    const Vec normal = vec_at(sight.facet->normal);
    // What lies beyond the polygon casts no shadow on it.
    clip(&whole, normal, sight.facet->offset - dot(normal, eye), sight.facet->slack, &near);
    if (near.count < 3 || fabs(side) < 1e-6 * blocker->slack) return 0;
    int count = 0;
    Vec from = near.corners[near.count - 1];
    for (int i = 0; i < near.count; from = near.corners[i++]) {
        const Vec edge = near.corners[i] - from;
        if (dot(edge, edge) > 1e-24 * dot(from, from)) planes[count++] = side > 0 ? cross(from, edge) : cross(edge, from);
    }
    return count;
}

double rounding_of(Vec plane, double reach) {
    return 1e-13 * reach * (fabs(plane.x) + fabs(plane.y) + fabs(plane.z));
}

// The cones that reach a polygon, with only the planes that cut it.
typedef struct {
    Vec planes[MAX_PLANES];
    int starts[MAX_BLOCKERS + 1];
    int count;
} Cones;

// Which planes cut a polygon, a bit for each; or -1 if it lies outside one.
int find_cuts(const Polygon* polygon, const Vec* planes, int count, double reach) {
    int cuts = 0;
    for (int i = 0; i < count; ++i) {
        const Span span = heights_of(polygon, planes[i], 0);
        if (span.high <= rounding_of(planes[i], reach)) return -1;
        if (span.low < -rounding_of(planes[i], reach)) cuts |= 1 << i;
    }
    return cuts;
}

// Returns false if there is no room.
bool find_cones(World world, Sight sight, Vec eye, const Polygon* whole, double reach, Cones* cones) {
    cones->count = cones->starts[0] = 0;
    for (int i = 0, end = 0; i < sight.blockers->count; ++i) {
        if (end + MAX_CORNERS > MAX_PLANES) return false;
        Vec* planes = cones->planes + end;
        const int count = cone_of(world, sight, world.blockers + sight.blockers->numbers[i], eye, planes);
        const int cuts = count == 0 ? -1 : find_cuts(whole, planes, count, reach);
        if (cuts < 0) continue;
        for (int plane = 0; plane < count; ++plane) {
            if ((cuts >> plane) % 2 == 1) cones->planes[end++] = planes[plane];
        }
        cones->starts[++cones->count] = end;
        // One that hides all is enough.
        if (cuts == 0) {
            cones->count = 1;
            cones->starts[1] = 0;
            break;
        }
    }
    return true;
}

// Each blocker splits a piece into its shadow and some convex rests, which the later blockers then split.
Factors factors_at(World world, Sight sight, Vec eye) {
    Polygon pieces[MAX_PIECES];
    int next_blockers[MAX_PIECES];
    pieces[0].count = sight.polygon->count;
    for (int i = 0; i < pieces[0].count; ++i) pieces[0].corners[i] = sight.polygon->corners[i] - eye;
    next_blockers[0] = 0;
    const Vec first = pieces[0].corners[0];
    const double reach = fabs(first.x) + fabs(first.y) + fabs(first.z) + sight.facet->radius;
    Factors factors = {0, fmax(factor_from_origin(sight.eye_normal, &pieces[0]), 0.0)};
    const Factors no_room = {0, -1};

    Cones cones;
    if (!find_cones(world, sight, eye, &pieces[0], reach, &cones)) return no_room;
    bool is_whole = true;
    for (int top = 0; top >= 0;) {
        if (next_blockers[top] == cones.count) {
            factors.seen += is_whole ? factors.open : factor_from_origin(sight.eye_normal, &pieces[top]);
            --top;
            continue;
        }
        const int next = ++next_blockers[top];
        const Vec* planes = cones.planes + cones.starts[next - 1];
        int cutting = find_cuts(&pieces[top], planes, cones.starts[next] - cones.starts[next - 1], reach);
        if (cutting < 0) continue;

        is_whole = false;
        Polygon rest[2];
        int current = 0;
        copy_polygon(&pieces[top--], &rest[0]);
        for (int i = 0; cutting != 0; ++i, cutting /= 2) {
            if (cutting % 2 == 0) continue;
            const double slack = rounding_of(planes[i], reach);
            if (top + 1 == MAX_PIECES || !clip(&rest[current], -planes[i], 0, slack, &pieces[top + 1])) return no_room;
            if (pieces[top + 1].count >= 3) next_blockers[++top] = next;
            if (cutting > 1 && !clip(&rest[current], planes[i], 0, slack, &rest[1 - current])) return no_room;
            current = 1 - current;
        }
    }
    factors.seen = fmin(fmax(factors.seen, 0.0), factors.open);
    return factors;
}
