/* The edges of nusselt.h, from C itself. The Python tests cover what it computes. */
#include <nusselt/nusselt.h>

#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* claim) {
    if (!holds) printf("not so: %s (the last error is '%s')\n", claim, nusselt_last_error());
    failures += !holds;
}

#define EXPECT(claim) expect(claim, #claim)

static int refused(nusselt_status status, const char* cause) {
    return status == NUSSELT_BAD_INPUT && strstr(nusselt_last_error(), cause) != NULL;
}

static int give_up(double share, void* calls) {
    ++*(int*)calls;
    return share < 1;
}

static void count_precision_warning(const char* warning, void* count) {
    if (strstr(warning, "single precision") != NULL) ++*(int*)count;
}

static int stop_if_warned(double share, void* count) {
    (void)share;
    return *(int*)count;
}

static void test_early_warning(nusselt_engine* engine, const nusselt_scene* scene) {
    int count = 0;
    nusselt_result* result = NULL;
    nusselt_options options = {.size = sizeof options, .tolerance = 1e-7, .user = &count};
    options.progress = stop_if_warned;
    options.warn = count_precision_warning;
    EXPECT(nusselt_sky_factors(engine, scene, &options, &result) == NUSSELT_CANCELLED && count == 1);
    options.tolerance = 0;
    EXPECT(refused(nusselt_radiosity(engine, scene, &options, NULL, &result), "only in the report"));
}

static void test_options(nusselt_engine* engine, const nusselt_scene* scene) {
    nusselt_result* result = NULL;
    nusselt_options options = {0};
    EXPECT(refused(nusselt_form_factors(engine, scene, &options, &result), "sizeof"));
    options = (nusselt_options){.size = sizeof options, .by = 9};
    EXPECT(refused(nusselt_form_factors(engine, scene, &options, &result), "by cannot be 9"));
    options = (nusselt_options){.size = sizeof options, .enforce = 1};
    EXPECT(refused(nusselt_sky_factors(engine, scene, &options, &result), "only for form factors"));

    int calls = 0;
    options = (nusselt_options){.size = sizeof options, .progress = give_up, .user = &calls};
    EXPECT(nusselt_form_factors(engine, scene, &options, &result) == NUSSELT_CANCELLED && calls == 1 &&
           result == NULL);

    /* As from a program of an earlier version, and of a later one. */
    options.size = offsetof(nusselt_options, progress);
    EXPECT(nusselt_form_factors(engine, scene, &options, &result) == NUSSELT_OK && calls == 1);
    nusselt_result_destroy(result);
    struct {
        nusselt_options known;
        double unknown;
    } later = {{.size = sizeof later}, 1};
    EXPECT(refused(nusselt_form_factors(engine, scene, &later.known, &result), "does not have") &&
           result == NULL);
}

static void test_results(nusselt_engine* engine, const nusselt_scene* scene) {
    nusselt_result* sky = NULL;
    EXPECT(nusselt_sky_factors(engine, scene, NULL, &sky) == NUSSELT_OK);
    EXPECT(nusselt_result_row_count(sky) == 1 && nusselt_result_matrix(sky)->column_count == 146);
    EXPECT(nusselt_result_values(sky, NUSSELT_AREA)[0] == 0.5);
    EXPECT(nusselt_result_values(sky, NUSSELT_FLOW) == NULL && nusselt_result_values(sky, -1) == NULL);
    EXPECT(nusselt_result_row_name(sky, 1) == NULL && nusselt_result_column_name(sky, 0) == NULL);
    EXPECT(nusselt_result_matrix(NULL) == NULL && nusselt_result_report(NULL) == NULL);

    const double one = 1;
    nusselt_result* heat = NULL;
    const nusselt_conditions conditions = {
        .size = sizeof conditions, .emissivities = &one, .temperatures = &one};
    EXPECT(refused(nusselt_balance_heat(sky, &conditions, &heat), "whole matrix"));
    const nusselt_value_map map = {.size = sizeof map, .value_count = 1, .values = &one};
    EXPECT(nusselt_save_map(scene, &map, "no/such/folder.png") == NUSSELT_CANNOT_WRITE);
    nusselt_result_destroy(sky);
}

static void test_solution(nusselt_engine* engine, const nusselt_scene* scene) {
    nusselt_solution* solution = NULL;
    nusselt_options options = {.size = sizeof options, .by = NUSSELT_BY_OBJECT, .resolution = 2};
    const nusselt_lighting lighting = {.size = sizeof lighting, .sky = (const double[]){1, 2, 4}};
    EXPECT(refused(nusselt_solve_light(engine, scene, &options, &lighting, &solution), "has no rows"));
    options.by = 0;
    EXPECT(nusselt_solve_light(engine, scene, &options, &lighting, &solution) == NUSSELT_OK);

    nusselt_result* result = NULL;
    nusselt_probes probes = {.size = sizeof probes, .count = 1};
    EXPECT(refused(nusselt_solution_harmonics(solution, &probes, &result), "places is NULL"));
    EXPECT(refused(nusselt_solution_render(NULL, NULL, NULL, &result), "the solution is NULL"));
    probes.places = (const double[]){0, 0, 1, 0, 0, 1};
    EXPECT(nusselt_solution_irradiance(solution, &probes, &result) == NUSSELT_OK);
    EXPECT(nusselt_result_values(result, NUSSELT_IRRADIANCE)[2] == 4 && nusselt_result_image(result) == NULL);
    nusselt_result_destroy(result);
    nusselt_solution_destroy(solution);
}

int main(void) {
    EXPECT(strcmp(nusselt_last_error(), "") == 0);
    nusselt_scene* scene = NULL;
    EXPECT(refused(nusselt_scene_load((const char*[]){"absent.obj", NULL}, NULL, &scene), "absent.obj"));
    EXPECT(refused(nusselt_scene_create(NULL, NULL, &scene), "the mesh is NULL"));
    nusselt_mesh mesh = {.size = sizeof mesh,
                         .vertex_count = 3,
                         .positions = (const double[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
                         .face_count = 1};
    EXPECT(refused(nusselt_scene_create(&mesh, NULL, &scene), "corners is NULL"));
    mesh.corners = (const uint32_t[]){0, 1, 2};
    EXPECT(refused(nusselt_scene_create(&mesh, NULL, NULL), "new handle is NULL"));
    EXPECT(nusselt_scene_create(&mesh, NULL, &scene) == NUSSELT_OK);

    nusselt_engine* engine = NULL;
    nusselt_engine_options options = {.size = sizeof options, .device = "no such device"};
    EXPECT(nusselt_engine_create(&options, &engine) == NUSSELT_PATH_UNAVAILABLE && engine == NULL);
    options = (nusselt_engine_options){.size = sizeof options, .engine = NUSSELT_ENGINE_EMBREE};
    EXPECT(nusselt_engine_create(&options, &engine) == NUSSELT_OK);
    test_options(engine, scene);
    test_early_warning(engine, scene);
    test_results(engine, scene);
    test_solution(engine, scene);
    nusselt_engine_destroy(engine);
    nusselt_scene_destroy(scene);
    return failures != 0;
}
