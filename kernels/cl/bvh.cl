// Beams, and a ray's way through a BVH.
//
// Defined by the host: MAX_DEPTH, and either EDGE_MARGIN, to find the nearest hit, or ANY_HIT, to find what
// passes all hits.

// A fused multiply-add would round the two products of an edge differently for its two triangles.
#pragma OPENCL FP_CONTRACT OFF

// Floats and integers share these; see Beam in beam.hpp.
typedef struct {
    float4 corner;   // w: cell_rays
    float4 edge_u;   // w: first_ray
    float4 edge_v;   // w: end_ray
    float4 normal;   // w: is_triangle
    float4 tangent;
    uint4 scramble;
    uint first_tile;
    uint stamp;
} Beam;

// The bounds of both children along each axis, as (low, high, low, high).
typedef struct {
    float4 x, y, z;
    int4 children;  // A node's number, or for a leaf ~(first triangle * 8 + count).
} Node;

typedef struct {
    float4 corners[3];
    float4 normal;  // w: the share of light that passes
} Triangle;  // The w of the first two corners is the ID of the front, and of the back.

typedef struct {
    float distance;
    uint id;
    bool near_edge;
    float passed;
} Hit;

#define NOTHING 0xFFFFFFFFu
#define DONE 0x7FFFFFFF

float fused_dot(float3 a, float3 b) {
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

// After Woop, Benthin and Wald (2013): corners are projected along the ray, each the same way for all its
// triangles, so the signs of the edges leave no gap.
void meet_triangle(__global const Triangle* triangle, float3 origin, float3 direction, float3 right, float3 up,
                   Hit* hit) {
    const float4 a = triangle->corners[0];
    const float4 b = triangle->corners[1];
    const float3 pa = a.xyz - origin;
    const float3 pb = b.xyz - origin;
    const float3 pc = triangle->corners[2].xyz - origin;
    const float3 x = (float3)(fused_dot(pa, right), fused_dot(pb, right), fused_dot(pc, right));
    const float3 y = (float3)(fused_dot(pa, up), fused_dot(pb, up), fused_dot(pc, up));
    const float3 edges = x.yzx * y.zxy - y.yzx * x.zxy;
    const float low = fmin(edges.x, fmin(edges.y, edges.z));
    const float high = fmax(edges.x, fmax(edges.y, edges.z));
    if ((low < 0.0f && high > 0.0f) || (low == 0.0f && high == 0.0f)) return;

    const float3 normal = triangle->normal.xyz;
    const float approach = fused_dot(normal, direction);
    const float distance = native_divide(fused_dot(normal, pa), approach);
    if (!(distance > 0.0f && distance < hit->distance)) return;
#ifdef ANY_HIT
    hit->passed *= triangle->normal.w;
#else
    hit->distance = distance;
    hit->id = as_uint(approach < 0.0f ? a.w : b.w);
    hit->near_edge = fmin(fabs(low), fabs(high)) < EDGE_MARGIN * fabs(edges.x + edges.y + edges.z);
#endif
}

// After Aila and Laine (2009). The boxes are padded by more than all the rounding here.
Hit trace_ray(__global const Node* restrict nodes, __global const Triangle* restrict triangles, float3 origin,
              float3 direction) {
    const float3 inverse = native_recip(copysign(fmax(fabs(direction), 1e-20f), direction));
    const float3 offset = -origin * inverse;
    // Duff et al. (2017).
    const float side = copysign(1.0f, direction.z);
    const float k = -native_recip(side + direction.z);
    const float mixed = direction.x * direction.y * k;
    const float3 right = (float3)(fma(side * direction.x, direction.x * k, 1.0f), side * mixed, -side * direction.x);
    const float3 up = (float3)(mixed, fma(direction.y, direction.y * k, side), -direction.y);

    Hit hit = {INFINITY, NOTHING, false, 1.0f};
    int stack[MAX_DEPTH + 2];
    int depth = 0;
    stack[0] = DONE;
    int current = 0;
    while (current != DONE) {
        while ((uint)current < DONE) {
            __global const Node* node = nodes + current;
            const float4 x = fma(node->x, inverse.x, offset.x);
            const float4 y = fma(node->y, inverse.y, offset.y);
            const float4 z = fma(node->z, inverse.z, offset.z);
            const int2 children = node->children.xy;
            const float2 enter = fmax(fmax(fmin(x.even, x.odd), fmin(y.even, y.odd)), fmax(fmin(z.even, z.odd), 0.0f));
            const float2 leave =
                fmin(fmin(fmax(x.even, x.odd), fmax(y.even, y.odd)), fmin(fmax(z.even, z.odd), hit.distance));
            const bool first = enter.x <= leave.x;
            const bool second = enter.y <= leave.y;
            const bool second_leads = second && (!first || enter.y < enter.x);
            current = second_leads ? children.y : children.x;
            if (first && second) stack[++depth] = second_leads ? children.x : children.y;
            if (!first && !second) current = stack[depth--];
        }
        while (current < 0) {
            __global const Triangle* triangle = triangles + (~current >> 3);
            for (int left = ~current & 7; left > 0; --left) meet_triangle(triangle++, origin, direction, right, up, &hit);
            current = stack[depth--];
#ifdef ANY_HIT
            if (hit.passed == 0.0f) current = DONE;
#endif
        }
    }
    return hit;
}

float3 origin_at(__global const Beam* beam, float u, float v) {
    const bool is_triangle = as_uint(beam->normal.w) != 0;
    const float along = is_triangle ? native_sqrt(u) : u;
    return beam->corner.xyz + fma(along, beam->edge_u.xyz, (is_triangle ? along * v : v) * beam->edge_v.xyz);
}
