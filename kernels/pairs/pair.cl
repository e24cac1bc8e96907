// The form factor from one facet, or from a sensor, to another.

Outcome outcome_of(double open, double open_error, double share, double share_error) {
    Outcome outcome = {open * share, (float)(open_error * share + open * share_error), 0, 0};
    if (share_error > 0) outcome.headroom = (ushort)(1 + 65534 * fmin((1 - share) / share_error, 1.0));
    return outcome;
}

Outcome unfinished(void) {
    const Outcome outcome = {0, -1, 0, 0};
    return outcome;
}

// `tolerance` is that of the row's entries. Open pairs all err one way, so they share a fifth of it by their
// size. Shaded ones err by chance, and their errors add as squares.
Outcome integrate_pair(World world, __global const Facet* from, __global const Facet* to, double tolerance) {
    const Vec a_normal = vec_at(from->normal);
    const Vec b_normal = vec_at(to->normal);
    const Outcome nothing = {0, 0, 0, 0};
    if (dot(a_normal, vec_at(to->centre)) - from->offset < -to->radius ||
        dot(b_normal, vec_at(from->centre)) - to->offset < -from->radius || dot(a_normal, b_normal) > 1 - 1e-15) {
        return nothing;
    }
    const bool is_sensor = from->count == 1;
    const double slack = is_sensor ? 0 : fmax(from->slack, to->slack);
    Polygon a;
    Polygon b;
    load_polygon(world, from, VEC(0, 0, 0), &a);
    load_polygon(world, to, VEC(0, 0, 0), &b);
    const Span over_b = heights_of(&a, b_normal, to->offset);
    const Span over_a = heights_of(&b, a_normal, from->offset);
    if (over_a.high <= slack || over_b.high <= slack) return nothing;
    const bool are_whole = over_a.low >= -slack && over_b.low >= -slack;
    if (!are_whole) {
        Polygon whole;
        copy_polygon(&a, &whole);
        clip(&whole, b_normal, to->offset, slack, &a);
        copy_polygon(&b, &whole);
        clip(&whole, a_normal, from->offset, slack, &b);
    }

    Blockers blockers;
    find_blockers(world, &a, from, &b, to, &blockers);
    if (blockers.hides_all) return nothing;
    if (blockers.overflows) return unfinished();
    const Sight forward = {&b, to, a_normal, &blockers};
    if (is_sensor) {
        const Factors factors = factors_at(world, forward, a.corners[0]);
        return factors.open < 0 ? unfinished() : outcome_of(factors.seen, 1e-11 * factors.seen, 1, 0);
    }
    const Estimate exchange = open_exchange(&a, from, &b, to, are_whole, 0.2 * tolerance);
    const double open = exchange.value / from->area;
    if (blockers.count == 0 || open == 0) return outcome_of(open, exchange.error / from->area, 1, 0);

    const double allowed = from->area * tolerance * fmin(0.5, 4 * sqrt(open));
    Tally tally = {0, 0, 0, MAX_CELLS, false, false, false};
    const Sight backward = {&a, from, b_normal, &blockers};
    const bool on_first = are_eyes_on_first(world, from, to, &blockers);
    add_polygon(world, on_first ? forward : backward, on_first ? &a : &b, on_first ? from : to, allowed, &tally);
    if (tally.overflows || (IS_LAST_RESORT ? false : tally.cells_left <= 0)) return unfinished();
    if (!tally.any_seen || !(tally.open > 0)) return nothing;
    return outcome_of(open, exchange.error / from->area, fmin(tally.seen / tally.open, 1.0), tally.error / tally.open);
}

#ifdef __OPENCL_VERSION__
// Launched over (targets, sources). What needs more room or time than the device allows is left to the host.
__kernel void integrate(__global const double* points, __global const Facet* blockers, __global const Node* nodes,
                        uint node_count, __global const Facet* sources, __global const Facet* targets,
                        uint target_count, double tolerance, __global Outcome* outcomes) {
    const uint target = get_global_id(0);
    const uint source = get_global_id(1);
    if (target >= target_count) return;
    const World world = {points, blockers, nodes, node_count};
    Outcome outcome = integrate_pair(world, sources + source, targets + target, tolerance);
    outcome.stamp = (ushort)sources[source].slot;
    outcomes[(size_t)source * target_count + target] = outcome;
}
#endif
