// What look.cl needs on a device. The host puts bvh.cl first.

#define FLOAT3(x, y, z) (float3)(x, y, z)
#define FLOAT4(xyz, w) (float4)(xyz, w)
#define XYZ(v) (v).xyz
#define SINE(angle) native_sin(angle)
#define COSINE(angle) native_cos(angle)

typedef struct {
    __global const Node* nodes;
    __global const Triangle* triangles;
} Tracer;

typedef struct {
    uint patch;
    uint front;
    float distance;
    float3 normal;
} Meeting;

Meeting first_meeting(const Tracer* tracer, float3 origin, float3 direction) {
    const Hit hit = trace_ray(tracer->nodes, tracer->triangles, origin, direction);
    const Meeting met = {hit.id, as_uint(hit.triangle->corners[0].w), hit.distance, hit.triangle->normal.xyz};
    return met;
}
