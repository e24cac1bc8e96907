// y = F x straight from the hits of rays, with no row in between. The host puts orders.cl first, and defines GROUP_SIZE,
// the largest work group, and WEIGHT_SCALE, which keeps the weights of a segment under one. See GatheredRows in
// gathered_rows.hpp for the output.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// The first item stores the sum over the group, and adds it to its digest.
void store_sum(__local double* values, double own, __global double* sums, uint place, ulong* digest) {
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    values[item] = own;
    for (uint span = get_local_size(0) / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < span) values[item] += values[item + span];
    }
    if (item != 0) return;
    sums[place] = values[0];
    *digest += as_ulong(values[0]) * (2 * place + 1);
}

// A group for each segment. It takes three vectors at a time.
__kernel void gather(ORDERS, uint column_count, uint background, __global uint* hits, uint keeps_hits,
                     __global const double* x, uint vector_count, __global double* all_sums) {
    __local double values[GROUP_SIZE];
    if (ARE_ORDERS_STALE) return;
    const Segment segment = SEGMENTS[get_group_id(0)];
    __global double* sums = all_sums + get_group_id(0) * (vector_count + 3);
    ulong digest = stamp * 0x9E3779B97F4A7C15ul + get_group_id(0);
    for (uint k = 0; k < vector_count; k += 3) {
        const uint taken = min(vector_count - k, 3u);
        double traced = 0;
        double escaped = 0;
        double3 sum = 0;
        uint beam = segment.first_beam;
        for (uint i = segment.first_tile * TILE_RAYS + get_local_id(0); i < segment.end_tile * TILE_RAYS; i += get_local_size(0)) {
            const uint hit = hits[i];
            if (!keeps_hits && k + taken == vector_count) hits[i] = 0;
            if (segment.is_wide) beam = advance(PLANNED_BEAMS, sizes, beam, i / TILE_RAYS);
            const double weight = PLANNED_BEAMS[beam].weight * WEIGHT_SCALE;
            if (hit != 0) traced += weight;
            if (hit - 1 == background) escaped += weight;
            if (hit - 1 >= column_count) continue;
            __global const double* own = x + (size_t)(hit - 1) * vector_count + k;
            sum += weight * (double3)(own[0], own[min(taken - 1, 1u)], own[taken - 1]);
        }
        if (k == 0) store_sum(values, traced, sums, 0, &digest);
        if (k == 0) store_sum(values, escaped, sums, 1, &digest);
        store_sum(values, sum.x, sums, 2 + k, &digest);
        if (taken > 1) store_sum(values, sum.y, sums, 3 + k, &digest);
        if (taken > 2) store_sum(values, sum.z, sums, 4 + k, &digest);
    }
    if (get_local_id(0) == 0) ((__global ulong*)sums)[vector_count + 2] = digest;
}
