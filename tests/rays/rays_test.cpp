#include "job/job.hpp"
#include "rays/beam_plan.hpp"
#include "support/paths.hpp"

#include <numeric>

namespace nusselt::test {
namespace {

TEST(Beams, SpendJustTheDirectionsThatWereAskedFor) {
    const SceneData cube = build_scene(unit_cube(), {});
    const rays::FloatFrame frame(cube.geometry);
    for (const int samples : {1, 2, 7, 100}) {
        const FactorOptions options{.samples = samples};
        const Job job(cube, options);
        std::size_t rays = 0;
        for (const rays::Beam& beam : rays::plan_beams(job.row_plan(0), frame, 3072, 5000)) {
            EXPECT_LE(beam.tally(), 5000U);
            rays += beam.tally();
        }
        EXPECT_EQ(rays, 3072U * samples);
    }
}

// Both make the same rays, so they differ only where rounding decides.
TEST(RayEngines, AgreeRayForRay) {
    Mesh mesh = scenes::benchmark_room(2);
    add_sphere(mesh, "ball", {2, 1.5, 1.9}, 0.3, 6, Facing::outward);
    add_face(mesh, "trapezium", {{0.2, 0.2, 2}, {1.2, 0.2, 2}, {0.9, 1, 2}, {0.4, 1, 2}});
    const Scene scene(transformed(mesh, rotated));
    const FactorOptions options{.resolution = 30, .samples = 1};
    const auto ray = Engine({.engine = EngineKind::ray}).form_factors(scene, options);
    const auto embree = Engine({.engine = EngineKind::embree}).form_factors(scene, options);
    double difference = 0;
    for (std::size_t i = 0; i < ray.rows.size(); ++i) {
        for (std::size_t j = 0; j < ray.rows.size(); ++j)
            difference += std::abs(ray.matrix.at(i, j) - embree.matrix.at(i, j));
    }
    EXPECT_GT(ray.matrix.values.size(), 10000U);
    EXPECT_LT(difference / static_cast<double>(ray.rows.size()), 1e-4);
}

TEST(RayEngines, LeakNothingThroughAFineMesh) {
    Mesh mesh = scenes::benchmark_room(16);
    add_sphere(mesh, "ball", {2, 1.5, 1.9}, 0.3, 40, Facing::outward);
    const Scene scene(transformed(mesh, rotated));
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree}) {
        const int resolution = gl_is_software() ? 8 : 64;
        const auto result =
            Engine({.engine = kind})
                .form_factors(scene, {.by = GroupBy::object, .resolution = resolution, .samples = 1});
        EXPECT_EQ(std::accumulate(result.escaped.begin(), result.escaped.end(), 0.0), 0)
            << result.report.engine;
        EXPECT_LT(*std::max_element(result.backface.begin(), result.backface.end()), 1e-6)
            << result.report.engine;
    }
}

TEST(RayEngines, ADroppedLaunchIsCaught) {
    Engine engine({.engine = EngineKind::ray});
    for (const char* kernel : {"trace", "compact"}) {
        layer::control() = {};
        layer::control().drops_kernel = kernel;
        expect_error(ErrorCode::path_failed, {},
                     [&] { std::ignore = engine.form_factors(Scene(unit_cube()), {.samples = 1}); });
        EXPECT_GT(layer::control().faults_fired, 0);
    }
}

}  // namespace
}  // namespace nusselt::test
