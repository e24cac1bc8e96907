// Traces beams of rays through a BVH, and notes what they hit. The host puts orders.cl and bvh.cl first.
// lib/src/backends/beams/beam.hpp says how a beam's rays are made.
//
// Defined by the host: NUDGE_* and SKY if there is one.

// From the square of side two to the unit disc (Shirley and Chiu, 1997), and up to the hemisphere.
float3 direction_at(__global const Beam* beam, float2 p) {
    const bool wide = fabs(p.x) > fabs(p.y);
    const float radius = wide ? p.x : p.y;
    const float angle = radius == 0.0f ? 0.0f : M_PI_4_F * native_divide(wide ? p.y : p.x, radius);
    const float s = angle * angle;
    const float sine = angle * fma(s, fma(s, fma(s, -1.0f / 5040, 1.0f / 120), -1.0f / 6), 1.0f);
    const float cosine = fma(s, fma(s, fma(s, fma(s, 1.0f / 40320, -1.0f / 720), 1.0f / 24), -0.5f), 1.0f);
    const float2 disc = radius * (wide ? (float2)(cosine, sine) : (float2)(sine, cosine));
    const float rise = native_sqrt(fmax(fma(-radius, radius, 1.0f), 1e-8f));
    const float3 direction = disc.x * beam->tangent.xyz + disc.y * cross(beam->normal.xyz, beam->tangent.xyz) +
                             rise * beam->normal.xyz;
    // One step of Newton's method: the projection in trace_ray needs a length of one to the last bit.
    return direction * fma(-0.5f, fused_dot(direction, direction), 1.5f);
}

// See SortedSobol in sobol.hpp.
uint4 sobol_point(__global const uint4* basis, uint block, uint number) {
    uint4 sum = 0;
    for (uint bits = number ^ ((number & ((1u << block) - 1)) >> 1 & ~(TILE_RAYS - 1)); bits != 0; bits &= bits - 1) {
        sum ^= basis[31 - clz(bits & -bits)];
    }
    return sum;
}

#ifdef SKY
// `compass` is east, north and up; see Sky in sky.hpp.
uint sky_patch_at(float3 direction, __global const float4* compass, __global const uint* band_starts) {
    const float3 d = (float3)(dot(direction, compass[0].xyz), dot(direction, compass[1].xyz), dot(direction, compass[2].xyz));
    if (!(d.z > 0.0f)) return band_starts[0] - 1;
    const uint band = (uint)(atan2(d.z, native_sqrt(dot(d.xy, d.xy))) / compass[2].w);
    const uint count = band_starts[band + 1] - band_starts[band];
    const uint nearest = (uint)((0.5f * atan2pi(d.x, d.y) + 1.0f) * count + 0.5f);
    return band_starts[band] + nearest % count;
}
#endif

// Each TILE_RAYS work items take `tiles_each` tiles in a row, counted through all the beams of the batch. Neighbours then
// trace neighbouring directions. `ids` has the slot of each patch.
__kernel void trace(ORDERS, __global const Node* restrict nodes, __global const Triangle* restrict triangles,
                    __global const Beam* restrict beams, uint tile_count, uint tiles_each,
                    __global const uint4* restrict sobol, __global const uint* restrict ids, uint background,
                    __global const float4* compass, __global const uint* band_starts, __global uint* restrict hits) {
    if (ARE_ORDERS_STALE) return;
    const uint lane = get_global_id(0) % TILE_RAYS;
    uint tile = get_global_id(0) / TILE_RAYS * tiles_each;
    const uint end_tile = min(tile + tiles_each, tile_count);
    uint own = 0;
    for (uint span = sizes.y; span > 1; span -= span / 2) {
        if (first_tile_of(PLANNED_BEAMS + own + span / 2, sizes) <= (int)tile) own += span / 2;
    }

    for (; tile < end_tile && own < sizes.y && beams[own].stamp == stamp; ++own) {
        __global const Beam* beam = beams + own;
        uint number = (tile - first_tile_of(PLANNED_BEAMS + own, sizes)) * TILE_RAYS + lane;
        uint last_block = 0;
        uint4 point = 0;
        for (; tile < end_tile && number < as_uint(beam->corner.w); ++tile, number += TILE_RAYS) {
            const uint block = 31 - clz(number ^ as_uint(beam->corner.w));
            __global const uint4* basis = sobol + 32 * block;
            if (block == last_block) {
                point ^= basis[31 - clz((number - lane) & -(number - lane))];
            } else {
                point = sobol_point(basis, block, number) ^ beam->scramble;
            }
            last_block = block;

            const float4 shares = convert_float4(point >> 8) * 0x1p-24f;
            const float3 origin = origin_at(beam, shares.z, shares.w);
            float2 p = fma(shares.xy, 2.0f, -1.0f);
            float3 direction;
            Hit hit;
            for (int attempt = 0; attempt < 2; ++attempt) {
                direction = direction_at(beam, p);
                hit = trace_ray(nodes, triangles, origin, direction);
                if (!hit.near_edge) break;
                p = fma(p, NUDGE_SCALE, (float2)(NUDGE_X, NUDGE_Y));
            }
#ifdef SKY
            const uint slot = hit.id == NOTHING ? sky_patch_at(direction, compass, band_starts) : ids[hit.id];
#else
            const uint slot = hit.id == NOTHING ? background : ids[hit.id];
#endif
            hits[tile * TILE_RAYS + lane] = slot + 1;
        }
    }
}
