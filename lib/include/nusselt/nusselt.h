/* Nusselt for C, and for languages that call it. Names mean what they do in the C++ headers.
 *
 * - No exception leaves these functions. After any status but NUSSELT_OK, nusselt_last_error() has the cause,
 *   and a handle that was to be made is NULL.
 * - In a struct, set `size` to its sizeof and all else to zero, which is the default, and then what you need.
 *   Later versions only add fields at the end. Options may be NULL as a whole.
 * - A list of texts ends with NULL. Nothing that is passed in is kept after the call.
 * - Threads may share scenes, solutions and results. An engine serves one thread at a time.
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
typedef struct nusselt_solution nusselt_solution;
typedef struct nusselt_live nusselt_live;

/* Each of these takes NULL too. */
NUSSELT_API void nusselt_scene_destroy(nusselt_scene* scene);
NUSSELT_API void nusselt_engine_destroy(nusselt_engine* engine);
NUSSELT_API void nusselt_result_destroy(nusselt_result* result);
NUSSELT_API void nusselt_prepared_destroy(nusselt_prepared* prepared);
NUSSELT_API void nusselt_solution_destroy(nusselt_solution* solution);

/* Scenes */

enum { NUSSELT_UP_AUTO, NUSSELT_UP_Y, NUSSELT_UP_Z };
enum { NUSSELT_SECTION_NONE, NUSSELT_SECTION_PLANAR, NUSSELT_SECTION_AXISYMMETRIC };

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
    const char* const* cavity;
    int section;
    const double* symmetry; /* These four are for x, y and z. NAN: there is no such plane. */
    const double* opposite_symmetry;
    const double* periods;
    const int* sectors;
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
    /* Like `reflectance`: the shares that are mirrored, and that pass straight through. */
    const double* specular;
    const double* transmittance;
    const double*
        glass; /* Where it is not black, the face is a thin pane that passes this at right angles. */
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
    /* Hears a warning as soon as it is known, on the calling thread. The text lasts until it returns. Not for
     * solar exposure or radiosity. */
    void (*warn)(const char* warning, void* user);
    const char* const* sensor_names; /* One for each, and then NULL. */
} nusselt_options;

/* It lasts until the function that gets it returns. */
typedef struct nusselt_row {
    size_t index;
    size_t count;
    const uint32_t* columns;
    const double* factors;
    double escaped;
    double backface;
    double blocked;
} nusselt_row;

/* Hands over the rows in order, with the options' `user`, and stores none. Anything but zero in return
 * cancels the work. The result has only the report. */
NUSSELT_API nusselt_status nusselt_for_each_row(nusselt_engine* engine, const nusselt_scene* scene,
                                                const nusselt_options* options,
                                                int (*take)(const nusselt_row* row, void* user),
                                                nusselt_result** result);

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

/* Each array has a value for each step, as in <nusselt/weather.hpp>. */
typedef struct nusselt_weather {
    size_t size;
    double latitude;
    double longitude;
    double time_zone;
    size_t count;
    const double* times; /* The year, month, day and hour of the middle of each. */
    const double* hours; /* NULL: 1. */
    const double* direct_normal;
    const double* diffuse_horizontal;
    const double* dew_points; /* NULL or NAN: unknown. */
} nusselt_weather;

/* See nusselt_result_weather(). The offset is as in WeatherOptions: NULL for none, and NAN for the file's
 * own. */
NUSSELT_API nusselt_status nusselt_read_weather(const char* file, const double* time_offset,
                                                nusselt_result** result);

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
    const nusselt_weather* weather;   /* In place of the file. */
    size_t hourly;                    /* The result has the values in each step too. */
} nusselt_solar_options;

NUSSELT_API nusselt_status nusselt_solar_exposure(nusselt_engine* engine, const nusselt_scene* scene,
                                                  const nusselt_options* options,
                                                  const nusselt_solar_options* solar,
                                                  nusselt_result** result);
/* As save_solar() in <nusselt/solar.hpp>. The result has only the report. */
NUSSELT_API nusselt_status nusselt_save_solar(nusselt_engine* engine, const nusselt_scene* scene,
                                              const nusselt_options* options,
                                              const nusselt_solar_options* solar, const char* file,
                                              nusselt_result** result);

typedef struct nusselt_daylight_options {
    size_t size;
    const char* const* grids; /* The name of each sensor's, and then NULL. */
    double threshold;         /* The default is 300 lux. */
    size_t coefficients;      /* The result has NUSSELT_COEFFICIENTS too. */
} nusselt_daylight_options;

/* As study_daylight() in <nusselt/daylight.hpp>. The period and the hours are the schedule. */
NUSSELT_API nusselt_status nusselt_daylight(nusselt_engine* engine, const nusselt_scene* scene,
                                            const nusselt_options* options,
                                            const nusselt_solar_options* solar,
                                            const nusselt_daylight_options* metrics, nusselt_result** result);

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

typedef struct nusselt_link {
    size_t row;
    ptrdiff_t other_row; /* Below zero: the link ends at the temperature. */
    double conductance;  /* In W/K. */
    double temperature;
} nusselt_link;

/* The same light, kept for the functions below. It may outlive the engine and the scene. */
NUSSELT_API nusselt_status nusselt_solve_light(nusselt_engine* engine, const nusselt_scene* scene,
                                               const nusselt_options* options,
                                               const nusselt_lighting* lighting, nusselt_solution** solution);
NUSSELT_API nusselt_status nusselt_solution_radiosities(const nusselt_solution* solution, int by,
                                                        nusselt_result** result);
/* The scene as the solver has cut it. Its rows by patch are those of nusselt_live_step(). */
NUSSELT_API nusselt_status nusselt_solution_scene(const nusselt_solution* solution, nusselt_scene** scene);

/* Light that runs on while the scene changes, as Radiosity in <nusselt/radiosity.hpp>. It starts from the
 * solved light, and may outlive the engine and the scene. Use it from one thread at a time. */
NUSSELT_API nusselt_status nusselt_live_create(nusselt_engine* engine, const nusselt_scene* scene,
                                               const nusselt_options* options,
                                               const nusselt_lighting* lighting, nusselt_live** live);
NUSSELT_API void nusselt_live_destroy(nusselt_live* live);
/* As nusselt_prepared_set_transform() and nusselt_prepared_set_visible(). */
NUSSELT_API nusselt_status nusselt_live_set_transform(nusselt_live* live, const char* pattern,
                                                      const double* transform);
NUSSELT_API nusselt_status nusselt_live_set_visible(nusselt_live* live, const char* pattern, int is_visible);
/* What is NULL stays as it is. A sun replaces all others, and brings its sky and ground only if there was
 * none. */
NUSSELT_API nusselt_status nusselt_live_set_lighting(nusselt_live* live, const nusselt_lighting* lighting);
/* For the materials of this name. Each is red, green and blue, or NULL to stay as it is. */
NUSSELT_API nusselt_status nusselt_live_set_material(nusselt_live* live, const char* name,
                                                     const double* reflectance, const double* emission);

typedef struct nusselt_light {
    double intensity[3]; /* The irradiance of a surface that faces it at distance one. */
    double position[3];
    double direction[3]; /* The way that a spot shines. Zeros: a point light. */
    double inner_angle;  /* A spot fades between these, in degrees from its axis. */
    double outer_angle;
    double range; /* Zero: none. */
} nusselt_light;

/* They replace all points and spots, the scene's own too. */
NUSSELT_API nusselt_status nusselt_live_set_lights(nusselt_live* live, size_t count,
                                                   const nusselt_light* lights);
/* The result has a report, and NUSSELT_RADIOSITY in a row for each patch. The last two may be NULL, and get
 * what LiveStep has. */
NUSSELT_API nusselt_status nusselt_live_step(nusselt_live* live, double seconds, nusselt_result** result,
                                             double* rays, int* has_new_patches);
/* The light as it stands; or, with `is_solved`, as Radiosity::solve() finds it. */
NUSSELT_API nusselt_status nusselt_live_solution(nusselt_live* live, int is_solved,
                                                 nusselt_solution** solution);

typedef struct nusselt_probes {
    size_t size;
    int rays;
    int indirect_only;
    size_t count;
    const double* places; /* x, y and z of each; for irradiance, then nx, ny and nz too. */
} nusselt_probes;

/* Their results have NUSSELT_IRRADIANCE or NUSSELT_HARMONICS, in a row for each probe, and nothing else. */
NUSSELT_API nusselt_status nusselt_solution_irradiance(const nusselt_solution* solution,
                                                       const nusselt_probes* probes, nusselt_result** result);
NUSSELT_API nusselt_status nusselt_solution_harmonics(const nusselt_solution* solution,
                                                      const nusselt_probes* probes, nusselt_result** result);

typedef struct nusselt_render_options {
    size_t size;
    int width;
    int height;
    const double* camera; /* Its position, and then the point that it looks at. NULL: it frames the scene. */
    double field_of_view; /* The default is 60 degrees with a camera, and else 40. */
    const double* exposure; /* In stops, for a PNG. */
    size_t shadow_effort;
} nusselt_render_options;

/* See nusselt_result_image(). Unless `file` is NULL, the picture is also saved as .png or .exr. */
NUSSELT_API nusselt_status nusselt_solution_render(const nusselt_solution* solution,
                                                   const nusselt_render_options* options, const char* file,
                                                   nusselt_result** result);

typedef struct nusselt_bake_options {
    size_t size;
    int lightmap; /* A GLB has its light in a texture. Any of the next four implies it. */
    int lightmap_size;
    int padding;
    int indirect_only;
    double texel_density;
    int keep_model;
    const double* exposure;
    size_t shadow_effort; /* It implies a lightmap too. */
} nusselt_bake_options;

/* A `file` that ends in .glb gets a model. Otherwise the result's image is the lightmap, and it is also saved
 * as .png or .exr unless `file` is NULL. Warnings are in the result's report. */
NUSSELT_API nusselt_status nusselt_solution_bake(const nusselt_solution* solution,
                                                 const nusselt_bake_options* options, const char* file,
                                                 nusselt_result** result);

/* Each row has an emissivity, and either a temperature or a flow. The other is NAN; an array that would be
 * all NAN may be NULL. */
typedef struct nusselt_conditions {
    size_t size;
    const double* emissivities;
    const double* temperatures; /* In kelvin. */
    const double* flows;        /* In watts. With no links or sun, they sum to what the ambient takes. */
    double ambient;             /* In kelvin. */
    double metres_per_unit;     /* The default is 1. */
    size_t count;               /* Of rows. Only nusselt_heat() needs it, and takes the next two. */
    const double* specular;     /* The shares that are mirrored, and that pass. NULL: none. */
    const double* transmittances;
    const uint32_t* nodes; /* Rows with the same number above zero have one temperature. */
    size_t link_count;
    const nusselt_link* links;
    /* The rest is not for nusselt_balance_heat(). */
    const double* sun_direction; /* x, y and z towards the sun. NULL: there is none. */
    const double* sun_flux;      /* In W/m2. NULL: 1361. */
    const double* absorptances;  /* Of sunlight. NULL or NAN: the emissivity. */
    const char* surfaces_file;   /* In place of `count` and the arrays for the rows. */
    const char* links_file;      /* It needs the surfaces file. */
} nusselt_conditions;

/* `factors` is a whole matrix. */
NUSSELT_API nusselt_status nusselt_balance_heat(const nusselt_result* factors,
                                                const nusselt_conditions* conditions,
                                                nusselt_result** result);
/* The same from a scene, whose surfaces may mirror and pass radiation. */
NUSSELT_API nusselt_status nusselt_heat(nusselt_engine* engine, const nusselt_scene* scene,
                                        const nusselt_options* options, const nusselt_conditions* conditions,
                                        nusselt_result** result);

/* Hottel's total exchange factors. Of the conditions, it takes only the emissivities, `specular` and the
 * transmittances, or the surfaces file. */
NUSSELT_API nusselt_status nusselt_exchange_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                                    const nusselt_options* options,
                                                    const nusselt_conditions* conditions,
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
/* So are these, as daylight_grid() and read_named_sensors() give them. See nusselt_result_row_grid(). */
NUSSELT_API nusselt_status nusselt_daylight_grid(const nusselt_scene* scene,
                                                 const nusselt_grid_options* options,
                                                 nusselt_result** result);
NUSSELT_API nusselt_status nusselt_read_sensors(const char* file, nusselt_result** result);

/* A value for each row. `by` and the sensors say what the rows are, as in nusselt_options. */
typedef struct nusselt_value_map {
    size_t size;
    int by;
    size_t sensor_count;
    const double* sensors;
    size_t value_count;
    const double* values;
    const char* title;
    const double* range;      /* The two ends of the scale. */
    const char* const* grids; /* The name of each sensor's, and then NULL. A .png is then a plan. */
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
    NUSSELT_PRODUCT,            /* For each row, a value for each vector. */
    NUSSELT_SUN_HOURS_IN_SIGHT, /* Not weighted by what passes glass or a transmittance. */
    NUSSELT_CONDUCTED,          /* This and the next are in watts, and zeros with no links or no sun. */
    NUSSELT_ABSORBED_SUNLIGHT,
    NUSSELT_IRRADIANCE,      /* Red, green and blue for each row. */
    NUSSELT_HARMONICS,       /* The same for each of nine coefficients; see <nusselt/probes.hpp>. */
    NUSSELT_DAYLIGHT_FACTOR, /* This and the next eight are as in <nusselt/daylight.hpp>. */
    NUSSELT_AUTONOMY,
    NUSSELT_UDI_LOW,
    NUSSELT_UDI,
    NUSSELT_UDI_HIGH,
    NUSSELT_DIRECT_SUN_HOURS,
    NUSSELT_MEAN_ILLUMINANCE,
    NUSSELT_SDA,
    NUSSELT_ASE,
    NUSSELT_COEFFICIENTS, /* For each row, one for the ground and for each patch of the dome. */
    NUSSELT_STEP_DIRECT,  /* The rest have, for each row, a value for each step of the result's weather. */
    NUSSELT_STEP_DIFFUSE,
    NUSSELT_STEP_REFLECTED,
    NUSSELT_STEP_SUN_HOURS,
    NUSSELT_STEP_ILLUMINANCE,
    NUSSELT_STEP_DIRECT_SUN
};

NUSSELT_API size_t nusselt_result_row_count(const nusselt_result* result);
NUSSELT_API const char* nusselt_result_row_name(const nusselt_result* result, size_t row);
NUSSELT_API const char* nusselt_result_column_name(const nusselt_result* result, size_t column);
NUSSELT_API const double* nusselt_result_values(const nusselt_result* result, int quantity);
NUSSELT_API const char* nusselt_result_row_grid(const nusselt_result* result, size_t row);
/* Of daylight: a result with a row for each grid. It goes with its parent. */
NUSSELT_API const nusselt_result* nusselt_result_grids(const nusselt_result* result);
/* That of daylight has only the times. */
NUSSELT_API const nusselt_weather* nusselt_result_weather(const nusselt_result* result);

/* Writes form factors, sky factors, radiosities, heat, daylight or its grids as the command does, by the
 * file's extension. A .vtk needs the scene and what the rows stand for; otherwise the scene may be NULL. */
NUSSELT_API nusselt_status nusselt_result_save(const nusselt_result* result, const char* file,
                                               const nusselt_scene* scene, int by);

/* Compressed sparse rows: row i is entries row_starts[i] up to row_starts[i + 1]. */
typedef struct nusselt_matrix {
    size_t row_count;
    size_t column_count;
    const size_t* row_starts;
    const uint32_t* columns;
    const double* values;
} nusselt_matrix;

NUSSELT_API const nusselt_matrix* nusselt_result_matrix(const nusselt_result* result);

/* Writes a whole matrix for CalculiX, OpenFOAM, Elmer or EnergyPlus. The version may be NULL. */
NUSSELT_API nusselt_status nusselt_save_for_solver(const nusselt_matrix* matrix, const nusselt_scene* scene,
                                                   int by, const char* file, const char* calculix_version);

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

typedef struct nusselt_image {
    int width;
    int height;
    const float* pixels; /* Linear red, green and blue, row by row from the top. */
    double exposure;     /* For display, they are multiplied by 2 to this power. */
} nusselt_image;

NUSSELT_API const nusselt_image* nusselt_result_image(const nusselt_result* result);
/* Which path ran and why, and any warnings, as JSON. */
NUSSELT_API const char* nusselt_result_report(const nusselt_result* result);

#ifdef __cplusplus
}
#endif

#endif
