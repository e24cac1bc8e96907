// Both ways to reach a tolerance, against an independent method. NUSSELT_SCENES=100 runs the whole set of
// scenes.
#include "backends/contour/contour_backend.hpp"
#include "backends/embree/embree_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/cl/device.hpp"
#include "support/paths.hpp"
#include "support/random_scenes.hpp"
#include "support/sliced_reference.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include "support/support.hpp"

namespace nusselt::test {

namespace {

struct Record {
    int scenes = 0;
    int failed_scenes = 0;
    int rough_rows = 0;  // They say that they missed the tolerance, and are held to their own bound.
    double worst = 0;    // Over what is allowed.
    double seconds = 0;
};

void try_scene(Backend& backend, const SceneData& scene, const FactorOptions& options,
               std::span<const ReferenceRow> known, Record& record) {
    const Job job(scene, options);
    double worst = 0;
    const auto compare = [&](const Row& row) {
        std::vector<double> found(job.columns().count);
        for (std::size_t i = 0; i < row.columns.size(); ++i) found[row.columns[i]] = row.factors[i];
        found.insert(found.end(), {row.backface, row.blocked, row.escaped});
        record.rough_rows += row.error > *options.tolerance ? 1 : 0;
        for (std::size_t slot = 0; slot < found.size(); ++slot) {
            const double error = std::abs(found[slot] - known[row.index].slots[slot]) /
                                 std::max(row.error, *options.tolerance);
            if (error > 0.7)
                fmt::print("seed {}, row {}, slot {}: {:.7f} for {:.7f} +- {:.1e}; bound {:.1e}\n",
                           options.seed, row.index, slot, found[slot], known[row.index].slots[slot],
                           known[row.index].error, row.error);
            worst = std::max(worst, error);
        }
    };
    Report ignored;
    timed(record.seconds, [&] { backend.run({job, job.ray_effort()}, compare, ignored); });
    ++record.scenes;
    record.failed_scenes += worst > 1 ? 1 : 0;
    record.worst = std::max(record.worst, worst);
}

std::vector<ReferenceRow> reference_for(const SceneData& scene, double accuracy) {
    const FactorOptions options{.by = GroupBy::object};
    std::vector<ReferenceRow> rows(Job(scene, options).row_count());
    parallel_for(
        rows.size(), [&](std::size_t row) { rows[row] = sliced_row(Job(scene, options), row, accuracy); }, 1);
    return rows;
}

// Only rays from that tip escape, and it is shorter than the sliver is wide.
TEST(Tolerance, HoldsForASliverWhoseTipLeavesTheRoom) {
    Mesh mesh = unit_cube();
    add_level(mesh, "sliver", {0.5, 1.0005}, {0.5, 0.501}, 0.5, Looks::up);
    const SceneData scene = build_scene(mesh, {});
    const FactorOptions options{.by = GroupBy::object, .rows = {.first = 6}, .tolerance = 1e-4};
    const ReferenceRow known = sliced_row(Job(scene, options), 6, 3e-5);
    ASSERT_GT(known.slots.back(), 4e-4);
    const EngineOptions defaults;
    Report ignored;
    const Job job(scene, options);
    double escaped = 0;
    contour::openmp_backend.start({defaults})
        ->run(
            {job, job.ray_effort()}, [&](const Row& row) { escaped = row.escaped; }, ignored);
    EXPECT_NEAR(escaped, known.slots.back(), 1e-4);
}

// These distances take each of Gauss's rules in turn.
TEST(Tolerance, HoldsForSquaresAtAnyDistance) {
    for (const double distance : {1.9, 2.1, 2.5, 3.0, 4.0, 8.0, 30.0}) {
        Mesh mesh;
        add_level(mesh, "lower", unit, unit, 0, Looks::up);
        add_level(mesh, "upper", unit, unit, distance, Looks::down);
        const FormFactors found =
            Engine({.engine = EngineKind::embree}).form_factors(Scene(mesh), {.tolerance = 1e-4});
        const double x = 1 / distance;
        const double root = std::hypot(1, x);
        const double known = 2 / (M_PI * x * x) *
                             (std::log(root * root / std::sqrt(1 + 2 * x * x)) +
                              2 * x * (root * std::atan(x / root) - std::atan(x)));
        EXPECT_NEAR(found.matrix.at(0, 1), known, found.report.error_estimate.value_or(0)) << distance;
        EXPECT_LT(found.report.error_estimate, 1e-6);
    }
}

// Each pair is good enough long before `escaped` is, which sums them all. The host splits the larger pairs,
// and a GPU gives them to teams.
TEST(Tolerance, HoldsForASumOfManyShadedPairs) {
    if (!opencl_has_doubles()) GTEST_SKIP() << "pairs on a device need double precision";
    const SceneData scene = build_scene(floor_under_slats(), {});
    constexpr double tolerance = 3e-4;
    const FactorOptions options{.by = GroupBy::object, .rows = {.end = 1}, .tolerance = tolerance};
    const std::vector known{sliced_row(Job(scene, options), 0, 0.3 * tolerance)};
    const EngineOptions defaults;
    Record record;
    try_scene(*contour::openmp_backend.start({defaults}), scene, options, known, record);
    layer::control().poses_as_gpu = true;
    try_scene(*contour::opencl_backend.start({defaults}), scene, options, known, record);
    EXPECT_EQ(record.failed_scenes, 0);
    EXPECT_EQ(record.rough_rows, 0);
}

TEST(Tolerance, HoldsOnRandomScenes) {
    const char* wanted = std::getenv("NUSSELT_SCENES");  // NOLINT(concurrency-mt-unsafe)
    // END, or FIRST:END for one of several processes.
    const std::string range = wanted != nullptr ? wanted : "6";
    const int first = range.find(':') == std::string::npos ? 0 : std::stoi(range);
    const int end = std::stoi(range.substr(range.find(':') + 1));

    const bool has_gpu = std::ranges::any_of(ocl::list_devices(""), ocl::is_gpu);
    const EngineOptions defaults;
    const auto pairs = (has_gpu ? contour::opencl_backend : contour::openmp_backend).start({defaults});
    const auto rays = (has_gpu ? ocl::ray_backend : embree::backend).start({defaults});
    std::map<std::string, Record> records;
    for (int seed = first; seed < end; ++seed) {
        const double least_tolerance = wanted != nullptr || seed == 1 ? 1e-4 : 1e-3;
        const SceneData scene = build_scene(
            random_scene(seed),
            seed % 4 == 3 ? SceneOptions{.two_sided = {"plate"}, .blockers = {"wires"}} : SceneOptions{});
        const std::vector<ReferenceRow> known = reference_for(scene, 0.3 * least_tolerance);
        for (const double tolerance : {1e-3, 1e-4}) {
            if (tolerance < least_tolerance) continue;
            const FactorOptions options{
                .by = GroupBy::object, .tolerance = tolerance, .seed = static_cast<std::uint64_t>(seed)};
            try_scene(*pairs, scene, options, known, records[fmt::format("pairs at {}", tolerance)]);
            // On a CPU, rays take a minute a scene at the smaller one.
            if (has_gpu || tolerance == 1e-3)
                try_scene(*rays, scene, options, known, records[fmt::format("rays at {}", tolerance)]);
        }
    }
    for (const auto& [name, record] : records) {
        fmt::print(
            "{}: {} of {} scenes fail; the worst error is {:.2f} of what is allowed; {} rows warn; {:.1f} "
            "s\n",
            name, record.failed_scenes, record.scenes, record.worst, record.rough_rows, record.seconds);
        EXPECT_LE(100 * record.failed_scenes, record.scenes) << name;
    }
}

}  // namespace

}  // namespace nusselt::test
