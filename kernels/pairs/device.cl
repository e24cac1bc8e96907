// What the other files of this folder need on a device. lib/src/backends/contour/facets.hpp explains the records.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double3 Vec;
#define VEC(x, y, z) ((Vec)(x, y, z))
#define lesser fmin

#define MAX_CORNERS 12
#define MAX_BLOCKERS 24
#define MAX_PIECES 10
#define MAX_CELLS 96
#define IS_LAST_RESORT false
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
} Facet;

typedef struct {
    double limits[6];
    uint after;
    uint blocker;
} Node;

typedef struct {
    double value;
    float error;
    ushort headroom;
    ushort stamp;
} Outcome;
