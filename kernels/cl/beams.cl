// Makes the beams of a batch for a seed, as BeamPlan::make_beams() does. The host puts orders.cl, bvh.cl and random.cl first.

typedef struct {
    float4 corner;  // w: share_before
    float4 edge_u;  // w: is_triangle
    float4 edge_v;
    float4 normal;
} Footprint;

// One work item for each beam.
__kernel void make_beams(ORDERS, ulong seed, uint first_footprint, __global Beam* beams) {
    if (get_global_id(0) >= sizes.y || ARE_ORDERS_STALE) return;
    __global const PlannedBeam* planned = PLANNED_BEAMS + get_global_id(0);
    ulong state = seed;
    const ulong seeded = next_bits(&state) ^ planned->stream;
    state = seeded;
    const ulong started = next_bits(&state);
    state = started;
    const ulong choices = next_bits(&state);

    __global const Footprint* on =
        (__global const Footprint*)(PLANNED_BEAMS + sizes.y) + (planned->first_footprint - first_footprint);
    for (uint span = planned->footprint_count; span > 1; span -= span / 2) {
        if (as_uint(on[span / 2].corner.w) <= (uint)choices) on += span / 2;
    }
    const float3 normal = on->normal.xyz;
    const float3 start = normalize(cross(fabs(normal.x) < 0.6f ? (float3)(1, 0, 0) : (float3)(0, 1, 0), normal));
    const float angle = (float)(uint)(choices >> 40) * 0x1p-23f;

    __global Beam* beam = beams + get_global_id(0);
    beam->corner = (float4)(on->corner.xyz, as_float(planned->rays));
    beam->edge_u = on->edge_u;
    beam->edge_v = on->edge_v;
    beam->normal = (float4)(normal, on->edge_u.w);
    beam->tangent = (float4)(cospi(angle) * start + sinpi(angle) * cross(normal, start), 0.0f);
    const ulong first = next_bits(&state);
    const ulong second = next_bits(&state);
    beam->scramble = (uint4)((uint)first, (uint)(first >> 32), (uint)second, (uint)(second >> 32));
    beam->stamp = stamp;
}
