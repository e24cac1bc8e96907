// Sums what reaches each beam from distant sources. The host puts bvh.cl before this, and defines ANY_HIT,
// STEP_U, STEP_V and LEAST_SEEN. See lib/src/backends/beams/shade_tracer.hpp.

typedef struct {
    float4 towards;
    float4 weight;  // w: hours_in_sight
} LightDirection;

// See origin_in_shade() in shade_tracer.hpp.
float3 origin_in_shade(__global const Beam* beam, float2 place) {
    const float second = beam->tangent.w;
    if (place.x >= second) return origin_at(beam, native_divide(place.x - second, 1.0f - second), place.y);
    return beam->corner.xyz + native_sqrt(native_divide(place.x, second)) *
                                  fma(place.y, beam->tangent.xyz, beam->edge_u.xyz + beam->edge_v.xyz);
}

// One item for each beam of each run. A run is consecutive directions of one bin. Neighbouring items start close
// together and go the same way. The w of each sum is a checksum over its values, its place and its beam's stamp.
__kernel void shade(__global const Node* restrict nodes, __global const Triangle* restrict triangles,
                    __global const Beam* restrict beams, uint beam_count, uint run_count,
                    __global const LightDirection* restrict directions, __global const uint* restrict run_starts,
                    __global uint4* sums) {
    const uint run = get_global_id(0) / beam_count;
    if (run >= run_count) return;
    __global const Beam* beam = beams + get_global_id(0) % beam_count;
    const float3 normal = beam->normal.xyz;
    const uint end = run_starts[run + 1];
    float3 sum = 0.0f;
    const uint start = run_starts[run];
    // See is_thinned() in shade_tracer.hpp.
    const uint skipped = directions[start].weight.x != 0.0f ? as_uint(beam->corner.w) : 0;
    for (uint k = start + ((as_uint(beam->edge_u.w) - start) & skipped); k < end; k += skipped + 1) {
        const float3 towards = directions[k].towards.xyz;
        const float cosine = dot(normal, towards);
        if (!(cosine > 0.0f)) continue;
        const float2 place = convert_float2((beam->scramble.xy + k * (uint2)(STEP_U, STEP_V)) >> 8) * 0x1p-24f;
        const float passed = trace_ray(nodes, triangles, origin_in_shade(beam, place), towards).passed;
        const float4 weight = directions[k].weight;
        sum += passed * (float3)(cosine, cosine, 1.0f) * weight.xyz;
        if (passed > LEAST_SEEN) sum.x += weight.w;
    }
    const uint3 bits = as_uint3(sum * (float)(skipped + 1));
    const uint checksum = beam->stamp * 0x9E3779B1u + run + 3 * bits.x + 5 * bits.y + 7 * bits.z;
    sums[get_global_id(0)] = (uint4)(bits, checksum);
}
