/* Nusselt for C, and for languages that call it. Names mean what they do in the C++ headers.
 *
 * - No exception leaves these functions. After any status but NUSSELT_OK, nusselt_last_error() has the cause,
 *   and a handle that was to be made is NULL.
 * - In a struct, set `size` to its sizeof and all else to zero, which is the default, and then what you need.
 *   Later versions only add fields at the end. Options may be NULL as a whole.
 * - A list of texts ends with NULL. Nothing that is passed in is kept after the call.
 * - Threads may share scenes and results. An engine serves one thread at a time.
 */
#ifndef NUSSELT_H
#define NUSSELT_H

#include <nusselt/export.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nusselt_status {
    NUSSELT_OK,
    NUSSELT_BAD_INPUT,
    NUSSELT_CANNOT_WRITE,
    NUSSELT_PATH_UNAVAILABLE,
    NUSSELT_PATH_FAILED,
    NUSSELT_CANCELLED,
    NUSSELT_OUT_OF_MEMORY,
    NUSSELT_INTERNAL_ERROR
} nusselt_status;

NUSSELT_API const char* nusselt_version(void);
/* Of this thread, until its next failure. Never NULL. */
NUSSELT_API const char* nusselt_last_error(void);

typedef struct nusselt_scene nusselt_scene;
typedef struct nusselt_engine nusselt_engine;
typedef struct nusselt_result nusselt_result;
typedef struct nusselt_prepared nusselt_prepared;

/* Each of these takes NULL too. */
NUSSELT_API void nusselt_scene_destroy(nusselt_scene* scene);
NUSSELT_API void nusselt_engine_destroy(nusselt_engine* engine);
NUSSELT_API void nusselt_result_destroy(nusselt_result* result);
NUSSELT_API void nusselt_prepared_destroy(nusselt_prepared* prepared);

/* Scenes */

enum { NUSSELT_UP_AUTO, NUSSELT_UP_Y, NUSSELT_UP_Z };

typedef struct nusselt_scene_options {
    size_t size;
    double max_edge;
    int up;
    double north;
    const char* const* flip;
    const char* const* two_sided;
    const char* const* blockers;
    int semantics;
    const double* lod;
    double patch_size;
} nusselt_scene_options;

typedef struct nusselt_mesh {
    size_t size;
    size_t vertex_count;
    const double* positions; /* x, y and z of each. */
    size_t face_count;
    const uint32_t* corners;      /* Vertices, from 0, face after face. */
    const uint32_t* face_sizes;   /* NULL: three corners in each. */
    const char* const* objects;   /* Their names. */
    const uint32_t* face_objects; /* NULL: one object. */
    const double* reflectance;    /* This and the next are for radiosity: red, green and blue of each face. */
    const double* emission;
    const char* const* materials;   /* Their names. */
    const uint32_t* face_materials; /* NULL: faces of the same colours share a material. */
    const double* uvs;              /* This and the next have two values for each corner. */
    const double* lightmap_uvs;
    size_t hole_count;
    const uint32_t* hole_faces;
    const uint32_t* hole_sizes;
    const uint32_t* hole_corners; /* Vertices, hole after hole. */
} nusselt_mesh;

NUSSELT_API nusselt_status nusselt_scene_create(const nusselt_mesh* mesh,
                                                const nusselt_scene_options* options, nusselt_scene** scene);
NUSSELT_API nusselt_status nusselt_scene_load(const char* const* files, const nusselt_scene_options* options,
                                              nusselt_scene** scene);

/* See nusselt_result_mesh(). Textures and lights are left out. */
NUSSELT_API nusselt_status nusselt_read_mesh(const char* file, const nusselt_scene_options* options,
                                             nusselt_result** result);
/* A row for each patch; see nusselt_result_patches(). The result's mesh has their pieces. */
NUSSELT_API nusselt_status nusselt_scene_patches(const nusselt_scene* scene, nusselt_result** result);

/* Engines */

enum { NUSSELT_ENGINE_AUTO, NUSSELT_ENGINE_RASTER, NUSSELT_ENGINE_RAY, NUSSELT_ENGINE_EMBREE };
enum {
    NUSSELT_TRANSPORT_AUTO,
    NUSSELT_TRANSPORT_GL_SHARING,
    NUSSELT_TRANSPORT_EXTERNAL_MEMORY,
    NUSSELT_TRANSPORT_HOST
};
enum { NUSSELT_REDUCE_AUTO, NUSSELT_REDUCE_OPENCL, NUSSELT_REDUCE_OPENMP };

typedef struct nusselt_engine_options {
    size_t size;
    int engine;
    int transport;
    int reduce;
    const char* device;
    int threads;
    size_t memory_budget;
} nusselt_engine_options;

NUSSELT_API nusselt_status nusselt_engine_create(const nusselt_engine_options* options,
                                                 nusselt_engine** engine);

/* Work */

enum { NUSSELT_BY_FACE, NUSSELT_BY_PATCH, NUSSELT_BY_OBJECT, NUSSELT_BY_MATERIAL };

/* A call refuses what it has no use for. */
typedef struct nusselt_options {
    size_t size;
    int by;
    size_t sensor_count;
    const double* sensors; /* x, y, z, nx, ny and nz of each. */
    int dome; /* Reinhart's M; 1 is Tregenza's. Zero is 1 for the sky, and no dome for form factors. */
    double tolerance;
    int enforce;
    int resolution;
    int samples;
    uint64_t seed;
    /* Hears a share from 0 to 1, on the calling thread. Anything but zero in return cancels the work. */
    int (*progress)(double share, void* user);
    void* user;
    const char* checkpoint; /* A file that keeps finished rows, and from which the same call resumes. */
    size_t row_count;
    const size_t* row_list; /* The rows to compute, in any order. NULL: all. */
} nusselt_options;

NUSSELT_API nusselt_status nusselt_form_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                                const nusselt_options* options, nusselt_result** result);
NUSSELT_API nusselt_status nusselt_sky_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                               const nusselt_options* options, nusselt_result** result);

/* A prepared scene shares its engine's devices, and with them its thread. It may outlive the engine. */
NUSSELT_API nusselt_status nusselt_prepare(nusselt_engine* engine, const nusselt_scene* scene,
                                           const nusselt_options* options, nusselt_prepared** prepared);
NUSSELT_API nusselt_status nusselt_prepared_form_factors(nusselt_prepared* prepared,
                                                         const nusselt_options* options,
                                                         nusselt_result** result);

enum { NUSSELT_RAYS_FRESH, NUSSELT_RAYS_STORED };

typedef struct nusselt_operand {
    size_t size;
    int rays;
    size_t column_count;
    size_t vector_count;
    const double* x; /* For each column in turn, a value for each vector. */
} nusselt_operand;

/* y = F x is the result's NUSSELT_PRODUCT. Its rows have no names and no other values. */
NUSSELT_API nusselt_status nusselt_prepared_apply(nusselt_prepared* prepared, const nusselt_options* options,
                                                  const nusselt_operand* operand, nusselt_result** result);
/* The transform has 16 values, row after row. */
NUSSELT_API nusselt_status nusselt_prepared_set_transform(nusselt_prepared* prepared, const char* pattern,
                                                          const double* transform);
NUSSELT_API nusselt_status nusselt_prepared_set_visible(nusselt_prepared* prepared, const char* pattern,
                                                        int is_visible);
NUSSELT_API nusselt_status nusselt_prepared_scene(nusselt_prepared* prepared, nusselt_scene** scene);

enum { NUSSELT_SKY_PEREZ, NUSSELT_SKY_UNIFORM, NUSSELT_SKY_OVERCAST };

typedef struct nusselt_named_share {
    const char* pattern; /* NULL ends a list of these. */
    double share;
} nusselt_named_share;

typedef struct nusselt_solar_options {
    size_t size;
    const char* epw;     /* The weather file. NULL: only sky view factors. */
    const int* period;   /* The month and day of the first day, then of the last. */
    const double* hours; /* From and to, on each day. */
    int sky_model;
    const double* albedo;
    int no_reflections;
    const nusselt_named_share* reflectance;
    const nusselt_named_share* transmittance;
    const nusselt_named_share* glass; /* Thin panes, with what each passes at right angles. */
} nusselt_solar_options;

NUSSELT_API nusselt_status nusselt_solar_exposure(nusselt_engine* engine, const nusselt_scene* scene,
                                                  const nusselt_options* options,
                                                  const nusselt_solar_options* solar,
                                                  nusselt_result** result);

/* Light on top of the scene's own. A scene that has none at all gets daylight. */
typedef struct nusselt_lighting {
    size_t size;
    const double* sun; /* Daylight, with the sun at this azimuth and altitude. */
    const double* sky; /* This and the next are red, green and blue. */
    const double* ground;
} nusselt_lighting;

/* It starts devices of its own, as the engine's options say. */
NUSSELT_API nusselt_status nusselt_radiosity(nusselt_engine* engine, const nusselt_scene* scene,
                                             const nusselt_options* options, const nusselt_lighting* lighting,
                                             nusselt_result** result);

/* Each row has an emissivity, and either a temperature or a flow. The other is NAN; an array that would be
 * all NAN may be NULL. */
typedef struct nusselt_conditions {
    size_t size;
    const double* emissivities;
    const double* temperatures; /* In kelvin. */
    const double* flows;        /* In watts. They sum to what the ambient takes. */
    double ambient;             /* In kelvin. */
    double metres_per_unit;     /* The default is 1. */
    size_t count;               /* Of rows. Only nusselt_heat() needs it, and takes the next two. */
    const double* specular;     /* The shares that are mirrored, and that pass. NULL: none. */
    const double* transmittances;
} nusselt_conditions;

/* `factors` is a whole matrix. */
NUSSELT_API nusselt_status nusselt_balance_heat(const nusselt_result* factors,
                                                const nusselt_conditions* conditions,
                                                nusselt_result** result);
/* The same from a scene, whose surfaces may mirror and pass radiation. */
NUSSELT_API nusselt_status nusselt_heat(nusselt_engine* engine, const nusselt_scene* scene,
                                        const nusselt_options* options, const nusselt_conditions* conditions,
                                        nusselt_result** result);

typedef struct nusselt_grid_options {
    size_t size;
    double spacing; /* The default is 1. */
    double offset;
    const char* const* on;
} nusselt_grid_options;

/* The sensors are the centroids and normals of the result. */
NUSSELT_API nusselt_status nusselt_sensor_grid(const nusselt_scene* scene,
                                               const nusselt_grid_options* options, nusselt_result** result);

/* A value for each row. `by` and the sensors say what the rows are, as in nusselt_options. */
typedef struct nusselt_value_map {
    size_t size;
    int by;
    size_t sensor_count;
    const double* sensors;
    size_t value_count;
    const double* values;
    const char* title;
    const double* range; /* The two ends of the scale. */
} nusselt_value_map;

/* In false colour, as .png or .glb. */
NUSSELT_API nusselt_status nusselt_save_map(const nusselt_scene* scene, const nusselt_value_map* map,
                                            const char* file);

/* Results. What these return lasts as long as the result, and is NULL where that has no such thing. */

enum {
    NUSSELT_AREA,
    NUSSELT_CENTROID, /* This and the next have three values for each row. */
    NUSSELT_NORMAL,
    NUSSELT_ESCAPED,
    NUSSELT_BACKFACE,
    NUSSELT_BLOCKED, /* Zeros if there are no blockers. */
    NUSSELT_SKY_VIEW_FACTOR,
    NUSSELT_DIRECT, /* This and the next two are in kWh/m2. */
    NUSSELT_DIFFUSE,
    NUSSELT_REFLECTED,
    NUSSELT_SUN_HOURS,
    NUSSELT_RADIOSITY, /* Three values for each row. */
    NUSSELT_TEMPERATURE,
    NUSSELT_FLOW,
    NUSSELT_PRODUCT /* For each row, a value for each vector. */
};

NUSSELT_API size_t nusselt_result_row_count(const nusselt_result* result);
NUSSELT_API const char* nusselt_result_row_name(const nusselt_result* result, size_t row);
NUSSELT_API const char* nusselt_result_column_name(const nusselt_result* result, size_t column);
NUSSELT_API const double* nusselt_result_values(const nusselt_result* result, int quantity);

/* Compressed sparse rows: row i is entries row_starts[i] up to row_starts[i + 1]. */
typedef struct nusselt_matrix {
    size_t row_count;
    size_t column_count;
    const size_t* row_starts;
    const uint32_t* columns;
    const double* values;
} nusselt_matrix;

NUSSELT_API const nusselt_matrix* nusselt_result_matrix(const nusselt_result* result);

typedef struct nusselt_patch {
    uint32_t face; /* In the mesh that the scene was made from. */
    uint32_t object;
    uint32_t material;
    uint32_t is_back;
    uint32_t first_piece; /* A face of the result's mesh. */
    uint32_t piece_count;
} nusselt_patch;

NUSSELT_API const nusselt_patch* nusselt_result_patches(const nusselt_result* result);
NUSSELT_API const nusselt_mesh* nusselt_result_mesh(const nusselt_result* result);
/* Which path ran and why, and any warnings, as JSON. */
NUSSELT_API const char* nusselt_result_report(const nusselt_result* result);

#ifdef __cplusplus
}
#endif

#endif
