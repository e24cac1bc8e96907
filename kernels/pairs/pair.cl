// The form factor from one facet, or from a sensor, to another.

Outcome known(double value, double error) {
    const Outcome outcome = {value, (float)error, 0, 0, 0, 0, 0, 0};
    return outcome;
}

// Open pairs all err one way, so they share a twentieth of the tolerance by their size. If the outcome is unfinished and
// `pair` has an open factor, only its share is still unknown.
Outcome integrate_pair(World world, __global const Facet* from, __global const Facet* to, Aim aim, Demand demand,
                       ShadedPair* pair, SHARED Findings* findings, SHARED Scratch* scratch) {
    pair->open = 0;
    const Vec a_normal = vec_at(from->normal);
    const Vec b_normal = vec_at(to->normal);
    const Outcome nothing = known(0, 0);
    const Outcome unfinished = known(0, -1);
    if (dot(a_normal, vec_at(to->centre)) - from->offset < -to->radius ||
        dot(b_normal, vec_at(from->centre)) - to->offset < -from->radius || dot(a_normal, b_normal) > 1 - 1e-15) {
        return nothing;
    }
    const bool is_sensor = from->count == 1;
    const double slack = is_sensor ? 0 : fmax(from->slack, to->slack);
    Polygon* a = &pair->a;
    Polygon* b = &pair->b;
    load_polygon(world, from, VEC(0, 0, 0), a);
    load_polygon(world, to, VEC(0, 0, 0), b);
    const Span over_b = heights_of(a, b_normal, to->offset);
    const Span over_a = heights_of(b, a_normal, from->offset);
    if (over_a.high <= slack || over_b.high <= slack) return nothing;
    const bool are_whole = over_a.low >= -slack && over_b.low >= -slack;
    if (!are_whole) {
        Polygon whole;
        copy_polygon(a, &whole);
        clip(&whole, b_normal, to->offset, slack, a);
        copy_polygon(b, &whole);
        clip(&whole, a_normal, from->offset, slack, b);
    }

    Blockers* blockers = &pair->blockers;
    find_blockers(world, a, from, b, to, findings, blockers);
    if (blockers->hides_all) return nothing;
    if (blockers->overflows) return unfinished;
    // No team gets a sensor, and so needs no room for its shadows.
    if (MAX_TEAM == 1 && is_sensor) {
        const Sight sight = {b, to, a_normal, blockers, false};
        const Factors factors = factors_at(world, sight, a->corners[0]);
        return factors.open < 0 ? unfinished : known(factors.seen, 1e-11 * factors.seen);
    }
    const Estimate exchange = open_exchange(a, from, b, to, are_whole, 0.05 * aim.tolerance);
    pair->open = exchange.value / from->area;
    pair->open_error = exchange.error / from->area;
    if (blockers->count == 0 || pair->open == 0) return known(pair->open, pair->open_error);

    pair->demand = demand;
    pair->from = from;
    pair->to = to;
    ulong state = aim.seed ^ ((ulong)from->stream << 32 | to->stream);
    pair->random = next_bits(&state);
    if (is_worth_clipping(pair)) return unfinished;
    const Share share = share_by_segments(world, pair, aim, scratch);
    if (share.value >= 0) return outcome_of(pair, share);
    Outcome given_up = unfinished;
    given_up.work = (float)share.work;
    return given_up;
}

#ifdef __OPENCL_VERSION__
// What needs more room or time than a kernel allows is left unfinished.
#define PAIR_JOB                                                                                                  \
    __global const double* points, __global const Facet* blockers, __global const Node* nodes, uint node_count,   \
    __global const uint* sobol, __global const Facet* sources, __global const Facet* targets, Aim aim, uint stamp, \
    __global Outcome* outcomes

#if MAX_TEAM == 1
// Launched over (targets, sources).
__kernel void integrate(PAIR_JOB, uint first_source, uint target_count) {
    const uint target = get_global_id(0);
    const uint source = get_global_id(1);
    if (target >= target_count) return;
    const World world = {points, blockers, nodes, node_count, sobol};
    const Demand none = {1e30f, 1e30f, 1e30f};
    ShadedPair pair;
    Findings findings;
    Scratch scratch;
    Outcome outcome =
        integrate_pair(world, sources + first_source + source, targets + target, aim, none, &pair, &findings, &scratch);
    outcome.stamp = stamp;
    outcomes[(size_t)source * target_count + target] = outcome;
}
#endif

// TEAM work items for each request.
__kernel void integrate_list(PAIR_JOB, __global const Request* requests, uint count) {
    SHARED Findings findings;
    SHARED Scratch scratch;
    const uint number = MAX_TEAM == 1 ? get_global_id(0) : get_group_id(0);
    if (number >= count) return;
    const World world = {points, blockers, nodes, node_count, sobol};
    const Request request = requests[number];
    // If the copy of the requests was lost, the outcomes stay stale.
    if (request.stamp != stamp) return;
    ShadedPair pair;
    Outcome outcome =
        integrate_pair(world, sources + request.source, targets + request.target, aim, request.demand, &pair, &findings, &scratch);
    outcome.stamp = stamp;
    if (MEMBER == 0) outcomes[number] = outcome;
}
#endif
