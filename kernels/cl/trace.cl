// Traces beams of rays through a BVH, and notes what they hit. The host puts orders.cl and bvh.cl first.
// lib/src/backends/beams/beam.hpp says how a beam's rays are made.
//
// Defined by the host: NUDGE_*, SKY if there may be one, and SPECULAR if rays may go on.

// One step of Newton's method: the projection in trace_ray needs a length of one to the last bit.
float3 unit_length(float3 direction) {
    return direction * fma(-0.5f, fused_dot(direction, direction), 1.5f);
}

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
    const float3 direction = disc.x * beam->tangent.xyz +
                             disc.y * cross(beam->normal.xyz, beam->tangent.xyz) + rise * beam->normal.xyz;
    return unit_length(direction);
}

// See SortedSobol in sobol.hpp.
uint4 sobol_point(__global const uint4* basis, uint block, uint number) {
    uint4 sum = 0;
    for (uint bits = number ^ ((number & ((1u << block) - 1)) >> 1 & ~(TILE_RAYS - 1)); bits != 0;
         bits &= bits - 1) {
        sum ^= basis[31 - clz(bits & -bits)];
    }
    return sum;
}

#ifdef SKY
// `compass` is east, north and up; see Sky in sky.hpp.
uint sky_patch_at(float3 direction, __global const float4* compass, __global const uint* band_starts) {
    const float3 d = (float3)(dot(direction, compass[0].xyz), dot(direction, compass[1].xyz),
                              dot(direction, compass[2].xyz));
    if (!(d.z > 0.0f)) return band_starts[0] - 1;
    const uint band = (uint)(atan2(d.z, native_sqrt(dot(d.xy, d.xy))) / compass[2].w);
    const uint count = band_starts[band + 1] - band_starts[band];
    const uint nearest = (uint)((0.5f * atan2pi(d.x, d.y) + 1.0f) * count + 0.5f);
    return band_starts[band] + nearest % count;
}
#endif

#ifdef SPECULAR
// See SpecularTriangle in specular_table.hpp.
typedef struct {
    Specular front;
    Specular back;
    float lift;
} SpecularTriangle;

// Takes a ray from its first hit to where it stops or escapes. Returns whether it was mirrored.
bool follow(__global const Node* restrict nodes, __global const Triangle* restrict triangles,
            __global const SpecularTriangle* restrict table, uint key, uint number, float3 origin,
            float3* direction, Hit* hit) {
    bool was_mirrored = false;
    for (uint met = 0; hit->id != NOTHING && met < MAX_SURFACES_MET; ++met) {
        const SpecularTriangle own = table[as_uint(hit->triangle->corners[2].w)];
        const float3 normal = hit->triangle->normal.xyz;
        const float approach = fused_dot(normal, *direction);
        const Specular shares = specular_at(approach < 0.0f ? own.front : own.back, fabs(approach));
        const float choice = choice_for(key, number, met);
        if (choice >= shares.passed + shares.mirrored) break;
        const bool passes = choice < shares.passed;
        const float lift =
            copysign(fma(hit->distance, LIFT_FOR_DISTANCE, own.lift), passes ? approach : -approach);
        origin = fma(lift, normal, fma(hit->distance, *direction, origin));
        if (!passes) *direction = unit_length(fma(-2.0f * approach, normal, *direction));
        was_mirrored |= !passes;
        *hit = trace_ray(nodes, triangles, origin, *direction);
    }
    return was_mirrored;
}
#endif

// Each TILE_RAYS work items take `tiles_each` tiles in a row, counted through all the beams of the batch.
// Neighbours then trace neighbouring directions. `ids` has the slot of each patch. `sky_mode` is 0 with no
// sky, 1 if only mirrored rays count for it, and otherwise 2.
__kernel void trace(ORDERS, __global const Node* restrict nodes, __global const Triangle* restrict triangles,
                    __global const Beam* restrict beams, uint tile_count, uint tiles_each,
                    __global const uint4* restrict sobol, __global const uint* restrict ids, uint background,
                    __global const float4* compass, __global const uint* band_starts,
                    __global const void* specular_table, uint sky_mode, __global uint* restrict hits) {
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
#ifdef SPECULAR
            const bool was_mirrored =
                follow(nodes, triangles, specular_table, beam->scramble.x + beam->scramble.w, number, origin,
                       &direction, &hit);
            const uint slot = hit.id != NOTHING ? ids[hit.id]
                              : sky_mode + (was_mirrored ? 1 : 0) > 1
                                  ? sky_patch_at(direction, compass, band_starts)
                                  : background;
#elif defined(SKY)
            const uint slot = hit.id == NOTHING ? sky_patch_at(direction, compass, band_starts) : ids[hit.id];
#else
            const uint slot = hit.id == NOTHING ? background : ids[hit.id];
#endif
            hits[tile * TILE_RAYS + lane] = slot + 1;
        }
    }
}
