// What the live solver keeps, in the frame of floats. This is C++ too; see lib/src/backends/live/tables.hpp.

#define RAYS_PER_SITE 8

// A flat piece of a patch, from which rays start as from a Beam.
typedef struct {
    float4 corner;  // w: the share of its patch that it and those before it have
    float4 edge_u;  // w: 1 for a triangle
    float4 edge_v;  // w: its area
    float4 normal;
} Piece;

typedef struct {
    float4 reflectance;  // w: the share that is not cut out by a mask
    float4 emission;     // w: 1 for a lamp
    float4 mirrored;     // The irradiance from lights and lamps by way of mirrors.
} Finish;

typedef struct {
    Specular colours[3];
} Gloss;

typedef struct {
    uint piece;
    uint patch;
    float share_so_far;  // Of the power of all, with its own.
} LampPiece;

typedef struct {
    float4 intensity;  // w: one over its range, or zero
    float4 position;   // w: 1 for a sun
    float4 axis;
    float4 cone;  // A spot's share is the square of x + y times the cosine from its axis, from 0 to 1.
} PointLight;

// What one site finds, or the mean of those that are not buried.
typedef struct {
    float4 gathered;  // w: how many sites are not buried
    float4 direct;    // w: how many there are
    float4 towards;   // Its product with a normal is the luminance of `direct`. w: the mean square of the light
    float4 shares;    // Backface and escaped. z: the stamp of a site, or the epoch of a mean
} PatchLight;

// Some patches in a row, each of which looks from its site of this number.
typedef struct {
    float4 sky;
    float4 ground;
    float4 up;  // w: one over the power of all lamps
    uint first_patch;
    uint patch_count;
    uint site;
    uint bare_back;  // What the back of a one-sided face shows.
    uint light_count;
    uint lamp_count;
    uint seed;
    uint epoch;  // It changes with the scene. This and the next are exact as floats.
    uint stamp;
    uint unused[3];
} Sweep;
