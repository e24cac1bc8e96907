// y = F x for some rows of a sparse matrix, and four vectors at once. An entry is a column, and the bits of a
// factor. Launched over (one group, rows); the host defines GROUP_SIZE, the largest work group.
__kernel void multiply(__global const uint* starts, __global const uint2* entries, uint first_row, uint column_count,
                       __global const float4* x, __global float4* y) {
    __local float4 sums[GROUP_SIZE];
    const uint item = get_local_id(0);
    const uint row = get_global_id(1);
    const uint end = starts[row + 1];
    float4 sum = 0.0f;
    for (uint i = starts[row] + item; i < end; i += get_local_size(0)) {
        const uint2 entry = entries[i];
        sum += as_float(entry.y) * x[min(entry.x, column_count - 1)];
    }
    sums[item] = sum;
    for (uint span = get_local_size(0) / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < span) sums[item] += sums[item + span];
    }
    if (item == 0) y[first_row + row] = sums[0];
}
