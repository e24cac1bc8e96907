// What the other files of this folder need on a device. lib/src/backends/contour/facets.hpp explains the records.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double3 Vec;
#define VEC(x, y, z) ((Vec)(x, y, z))
#define lesser fmin

#define MAX_CORNERS 12
#define MAX_BLOCKERS 64
#define MAX_EDGES 224
#define MAX_PIECES 10
#define MAX_PLANES 96
#define MAX_POINTS 512
#define MAX_TESTS 400000
#define LANES 1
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
    float spread;
    float unseen;
    uint stamp;
} Outcome;

typedef struct {
    double tolerance;
    double student;
    double rarity;
    ulong seed;
} Aim;
