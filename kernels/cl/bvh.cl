// Beams, and a ray's way through a BVH.
//
// Defined by the host: MAX_DEPTH, and either EDGE_MARGIN, to find the nearest hit, or ANY_HIT, to find what
// passes all hits. The host puts specular.cl first.

// A fused multiply-add would round the two products of an edge differently for its two triangles.
#pragma OPENCL FP_CONTRACT OFF

// Two roundings leave no gap either, and are several times as fast as fma in software. mad() might round one
// way here and another there.
#ifdef FMA_IS_EMULATED
#undef fma
#define fma(a, b, c) ((a) * (b) + (c))
#endif

// A driver may make these as rough as it likes, and rays then slip between boxes. NVIDIA's are good to the last
// bits, but those of Intel's runtime for CPUs only to twelve.
#ifndef ON_NVIDIA
#undef native_recip
#undef native_divide
#undef native_sqrt
#undef native_sin
#undef native_cos
#define native_recip(x) (1.0f / (x))
#define native_divide(x, y) ((x) / (y))
#define native_sqrt(x) sqrt(x)
#define native_sin(x) sin(x)
#define native_cos(x) cos(x)
#endif

// Floats and integers share these; see Beam in beam.hpp.
typedef struct {
    float4 corner;  // w: cell_rays
    float4 edge_u;  // w: first_ray
    float4 edge_v;  // w: end_ray
    float4 normal;  // w: is_triangle
    float4 tangent;
    uint4 scramble;
    uint stamp;
} Beam;

// See FlatBvh in flat_bvh.hpp.
typedef struct {
    float4 centres[2];  // Of its children. w: a node's number, or for a leaf ~(first triangle * 8 + count).
    uint4 reaches;  // Half the size of each along x, y and z, in 16 bits: the first child's are the upper.
} Node;

typedef struct {
    float4 corners[3];
    float4 normal;  // w: as Specular.passed
} Triangle;  // The w of the first two corners is the patch of the front, and of the back. The third's is its
             // number.

typedef struct {
    float distance;
    uint id;
    bool near_edge;
    float passed;
    __global const Triangle* triangle;
} Hit;

#define NOTHING 0xFFFFFFFFu
#define DONE 0x7FFFFFFF
#define DESCENT_STEPS 4

float fused_dot(float3 a, float3 b) {
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

// After Woop, Benthin and Wald (2013): corners are projected along the ray, each the same way for all its
// triangles, so the signs of the edges leave no gap.
void meet_triangle(__global const Triangle* triangle, float3 origin, float3 direction, float3 right,
                   float3 up, Hit* hit) {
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
    const Specular surface = {triangle->normal.w, 0.0f};
    hit->passed *= specular_at(surface, fabs(approach)).passed;
#else
    hit->distance = distance;
    hit->triangle = triangle;
    hit->id = as_uint(approach < 0.0f ? a.w : b.w);
    hit->near_edge = fmin(fabs(low), fabs(high)) < EDGE_MARGIN * fabs(edges.x + edges.y + edges.z);
#endif
}

// Where a ray enters and leaves a box, as the bits of floats. These order as the floats do unless both are
// negative, and integers are quicker to compare. The boxes are padded by more than all the rounding here.
int2 span_in(float3 centre, uint3 reach, float3 inverse, float3 offset, float distance) {
    const float3 middle = fma(centre, inverse, offset);
    const int3 enter = as_int3(fma(as_float3(reach), -fabs(inverse), middle));
    const int3 leave = as_int3(fma(as_float3(reach), fabs(inverse), middle));
    return (int2)(max(max(enter.x, enter.y), max(enter.z, 0)),
                  min(min(leave.x, leave.y), min(leave.z, as_int(distance))));
}

// After Aila and Laine (2009). A few steps down between leaves idle fewer lanes than one, or than all the
// way.
Hit trace_ray(__global const Node* restrict nodes, __global const Triangle* restrict triangles, float3 origin,
              float3 direction) {
    const float3 inverse = native_recip(copysign(fmax(fabs(direction), 1e-20f), direction));
    const float3 offset = -origin * inverse;
    // Duff et al. (2017).
    const float side = copysign(1.0f, direction.z);
    const float k = -native_recip(side + direction.z);
    const float mixed = direction.x * direction.y * k;
    const float3 right =
        (float3)(fma(side * direction.x, direction.x * k, 1.0f), side * mixed, -side * direction.x);
    const float3 up = (float3)(mixed, fma(direction.y, direction.y * k, side), -direction.y);

    Hit hit = {INFINITY, NOTHING, false, 1.0f, triangles};
    int stack[MAX_DEPTH + 2];
    int depth = 0;
    stack[0] = DONE;
    int current = 0;
    while (current != DONE) {
#ifdef ON_NVIDIA  // Unrolled, Intel's vectoriser for CPUs makes wrong code of it.
#pragma unroll
#endif
        for (int step = 0; step < DESCENT_STEPS; ++step) {
            if ((uint)current >= DONE) break;
            const Node node = nodes[current];
            const int2 a = span_in(node.centres[0].xyz, node.reaches.xyz, inverse, offset, hit.distance);
            const int2 b =
                span_in(node.centres[1].xyz, node.reaches.xyz << 16, inverse, offset, hit.distance);
            const bool first = a.x <= a.y;
            const bool second = b.x <= b.y;
            const bool second_leads = second & (!first | (b.x < a.x));
            current = as_int(second_leads ? node.centres[1].w : node.centres[0].w);
            if (first && second)
                stack[++depth] = as_int(second_leads ? node.centres[0].w : node.centres[1].w);
            if (!first && !second) current = stack[depth--];
        }
        if (current < 0) {
            __global const Triangle* triangle = triangles + (~current >> 3);
            for (int left = ~current & 7; left > 0; --left)
                meet_triangle(triangle++, origin, direction, right, up, &hit);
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
