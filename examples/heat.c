/* A furnace in the shape of a cube: a hot floor, a cool ceiling, and insulated walls. */
#include <nusselt/nusselt.h>

#include <math.h>
#include <stdio.h>

int main(void) {
    const double positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1};
    const uint32_t corners[] = {0, 1, 2, 3, 7, 6, 5, 4, 0, 4, 5, 1, 1, 5, 6, 2, 2, 6, 7, 3, 3, 7, 4, 0};
    const nusselt_mesh mesh = {.size = sizeof mesh,
                               .vertex_count = 8,
                               .positions = positions,
                               .face_count = 6,
                               .corners = corners,
                               .face_sizes = (const uint32_t[]){4, 4, 4, 4, 4, 4},
                               .objects = (const char*[]){"floor", "ceiling", "walls", NULL},
                               .face_objects = (const uint32_t[]){0, 1, 2, 2, 2, 2}};
    const nusselt_options options = {.size = sizeof options, .by = NUSSELT_BY_OBJECT, .tolerance = 1e-6};
    const nusselt_conditions conditions = {.size = sizeof conditions,
                                           .emissivities = (const double[]){0.8, 0.5, 0.3},
                                           .temperatures = (const double[]){1000, 400, NAN},
                                           .flows = (const double[]){NAN, NAN, 0}};

    nusselt_scene* scene = NULL;
    nusselt_engine* engine = NULL;
    nusselt_result* factors = NULL;
    nusselt_result* heat = NULL;
    const int failed = nusselt_scene_create(&mesh, NULL, &scene) || nusselt_engine_create(NULL, &engine) ||
                       nusselt_form_factors(engine, scene, &options, &factors) ||
                       nusselt_balance_heat(factors, &conditions, &heat);
    if (failed) fprintf(stderr, "%s\n", nusselt_last_error());

    for (size_t row = 0; row < nusselt_result_row_count(heat); ++row) {
        printf("%-8s %7.1f K %9.1f W\n", nusselt_result_row_name(heat, row),
               nusselt_result_values(heat, NUSSELT_TEMPERATURE)[row],
               nusselt_result_values(heat, NUSSELT_FLOW)[row]);
    }
    nusselt_result_destroy(heat);
    nusselt_result_destroy(factors);
    nusselt_engine_destroy(engine);
    nusselt_scene_destroy(scene);
    return failed;
}
