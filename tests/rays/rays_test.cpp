#include "backends/beams/beam_plan.hpp"
#include "job/task.hpp"
#include "support/paths.hpp"

#include <numeric>
#include <set>

namespace nusselt::test {
namespace {

TEST(SortedSobol, IsSobolsSequenceWithNeighboursTogether) {
    using rays::SortedSobol;
    constexpr std::uint32_t count = 1024 + 64;
    std::set<std::array<std::uint32_t, 4>> points;
    for (std::uint32_t number = 0; number < count; ++number) {
        const glm::uvec4 point = SortedSobol::point(number, count);
        points.insert({point.x >> 21U, point.y >> 21U, point.z >> 21U, point.w >> 21U});
        // A tile of the first block is 8 x 4 cells of 32 x 32.
        const glm::uvec4 apart = point ^ SortedSobol::point(number / 32 * 32, count);
        EXPECT_TRUE(number >= 1024 || (apart.x >> 29U == 0 && apart.y >> 30U == 0)) << number;
    }
    EXPECT_EQ(points.size(), count);
    // Points 4, 500 and 2028 of scipy.stats.qmc.Sobol(4, scramble=False), times 2048.
    for (const auto& known : std::vector<std::array<std::uint32_t, 4>>{
             {768, 768, 1280, 1792}, {900, 132, 708, 836}, {705, 197, 691, 399}})
        EXPECT_TRUE(points.contains(known));
}

TEST(Beams, SpendJustTheDirectionsThatWereAskedFor) {
    const SceneData cube = build_scene(unit_cube(), {});
    for (const int samples : {1, 2, 7, 100}) {
        const FactorOptions options{.samples = samples};
        const Job job(cube, options);
        std::size_t rays = 0;
        for (const rays::Beam& beam : rays::BeamPlan({job, job.ray_effort()}, 0, 1).make_beams(0, 4096)) {
            EXPECT_LE(beam.tally(), 4096U);
            rays += beam.tally();
        }
        EXPECT_EQ(rays, 3072U * samples);
    }
}

// Few columns are summed in local memory, and many by their ranks. Cut faces have rays of unequal weight.
TEST(RayEngines, SumFewAndManyColumnsAlike) {
    Mesh mesh = scenes::benchmark_room(5);
    add_sphere(mesh, "ball", {2, 1.5, 1.9}, 0.3, 6, Facing::outward);
    const Scene scene(mesh, {.max_edge = 0.1});
    for (const GroupBy by : {GroupBy::object, GroupBy::face}) {
        const std::size_t count = scene.surface_count(by);
        // Enough threads for plans to be made ahead.
        const FactorOptions options{.by = by, .rows = {.first = count - 30}, .resolution = 4, .samples = 1};
        const FormFactors found =
            Engine({.engine = EngineKind::ray, .threads = 8}).form_factors(scene, options);
        const FormFactors known = Engine({.engine = EngineKind::embree}).form_factors(scene, options);
        for (std::size_t i = 0; i < 30; ++i) {
            double difference = 0;
            for (std::size_t j = 0; j < count; ++j)
                difference += std::abs(found.matrix.at(i, j) - known.matrix.at(i, j));
            EXPECT_LT(difference, 5e-3) << i;
        }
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

// The last run is on a device without fused multiplication.
TEST(RayEngines, LeakNothingThroughAFineMesh) {
    Mesh mesh = scenes::benchmark_room(16);
    add_sphere(mesh, "ball", {2, 1.5, 1.9}, 0.3, 40, Facing::outward);
    const Scene scene(transformed(mesh, rotated));
    std::vector<SparseMatrix> matrices;
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree, EngineKind::ray}) {
        layer::control().hides_fma = matrices.size() == 2;
        const int resolution = gl_is_software() ? 8 : 64;
        const auto result =
            Engine({.engine = kind})
                .form_factors(scene, {.by = GroupBy::object, .resolution = resolution, .samples = 1});
        EXPECT_EQ(std::accumulate(result.escaped.begin(), result.escaped.end(), 0.0), 0)
            << result.report.engine;
        EXPECT_LT(*std::max_element(result.backface.begin(), result.backface.end()), 1e-6)
            << result.report.engine;
        matrices.push_back(result.matrix);
    }
    // At this size Embree is given quads.
    for (std::size_t i = 0; i < 31; ++i) {
        for (std::size_t j = 0; j < 31; ++j) {
            EXPECT_NEAR(matrices[0].at(i, j), matrices[1].at(i, j), 2e-4);
            EXPECT_NEAR(matrices[2].at(i, j), matrices[1].at(i, j), 2e-4);
        }
    }
}

}  // namespace
}  // namespace nusselt::test
