// What the other files of this folder need on a device. lib/src/backends/contour/facets.hpp explains the records.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double3 Vec;
#define VEC(x, y, z) ((Vec)(x, y, z))
#define TABLE __constant
#define lesser fmin

// The host sets MAX_TEAM. A team is a work group that takes one pair. Its members all take the same branches, and differ
// only in their scrambling and, if there are more members than scramblings, in their slice of its points.
#if MAX_TEAM == 1
#define TEAM 1
#define MEMBER 0
#define SHARED __private
#define WAIT_FOR_TEAM
#define MAX_BLOCKERS 64
#define MAX_EDGES 224
#define POINT_BITS 0
#else
#define TEAM ((int)get_local_size(0))
#define MEMBER ((int)get_local_id(0))
#define SHARED __local
#define WAIT_FOR_TEAM barrier(CLK_LOCAL_MEM_FENCE)
#define MAX_BLOCKERS 160
#define MAX_EDGES 512
#define POINT_BITS 2
#endif

// So that an edge, once it is loaded, serves several segments.
#define LANES 4
#define MAX_CORNERS 12
#define MAX_PIECES 10
#define MAX_PLANES 96
#define ON_LANES
#define bits_of as_uint
#define NO_BLOCKER 0xFFFFFFFFu

typedef struct {
    double normal[3];
    double offset;
    double centre[3];
    double radius;
    double area;
    double slack;
    uint first;
    uint count;
    uint slot;
    uint is_parallelogram;
    float share;
    uint is_enclosed;
    uint stream;
    uint unused;
} Facet;

typedef struct {
    double limits[6];
    uint after;
    uint blocker;
} Node;

typedef struct {
    double value;
    float error;
    float deviation;
    float unseen;
    float work;
    ushort degrees;
    ushort is_clipped;
    uint stamp;
} Outcome;

typedef struct {
    float deviation;
    float unseen;
    float most_unseen;
} Demand;

typedef struct {
    uint source;
    uint target;
    Demand demand;
    float work;
    uint is_clipped;
    uint stamp;
} Request;

typedef struct {
    double tolerance;
    double student;
    double rarity;
    ulong seed;
    double max_work;
} Aim;
