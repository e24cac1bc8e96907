// The kernels for rays, pairs and products, on jobs small enough for an interpreter; tests/cl/under-oclgrind
// runs these and the reductions. Makes no OpenGL context. Each job gets an OpenCL context of its own, because
// Oclgrind mixes up what it knows of a buffer with that of one that was freed.
#include "backends/contour/contour_backend.hpp"
#include "backends/contour/device_pairs.hpp"
#include "backends/live/sweeper.hpp"
#include "backends/ray/device_matrix.hpp"
#include "backends/ray/ray_backend.hpp"
#include "support/paths.hpp"

namespace nusselt::test {
namespace {

// Each job gets a backend of its own.
void run_on(const BackendType& type, const Job& job, const RowSink& sink, const EngineOptions& options = {}) {
    Report report;
    const auto backend = type.start({options});
    backend->describe(report);
    testing::Test::RecordProperty("device", report.device);
    backend->run({job, job.ray_effort()}, sink, report);
}

TEST(RayKernels, CountEveryRayOfASmallJob) {
    Mesh mesh = unit_cube();
    add_face(mesh, "sail", {{0.2, 0.2, 0.5}, {0.8, 0.3, 0.5}, {0.4, 0.9, 0.6}});
    const FactorOptions options{.resolution = 8, .samples = 1};

    const SceneData room = build_scene(mesh, {});
    std::vector<double> escaped;
    run_on(ocl::ray_backend, Job(room, options), [&](const Row& row) { escaped.push_back(row.escaped); });
    EXPECT_EQ(escaped, std::vector<double>(7));

    const SceneData block = build_scene(mesh, {.flip = {"*"}});
    std::vector<double> blocked;
    run_on(ocl::ray_backend, Job(block, options, SkyDome{}),
           [&](const Row& row) { blocked.push_back(row.blocked); });
    EXPECT_EQ(blocked, (std::vector<double>{0, 0, 0, 0, 0, 0, 1}));
}

TEST(RayKernels, RankTheSlotsOfAWideRow) {
    const SceneData room = build_scene(scenes::benchmark_room(5), {});
    double sum = 0;
    run_on(ocl::ray_backend, Job(room, {.rows = {.end = 2}, .resolution = 8, .samples = 1}),
           [&](const Row& row) {
               for (const double factor : row.factors) sum += factor;
           });
    EXPECT_NEAR(sum, 2, 1e-12);
}

// The cells of a row then differ in weight.
TEST(RayKernels, MergeAndMultiplyRaysOfUnequalWeight) {
    Mesh mesh = unit_cube();
    add_face(mesh, "sail", {{0.2, 0.2, 0.5}, {0.8, 0.3, 0.5}, {0.4, 0.9, 0.6}});
    const SceneData room = build_scene(mesh, {});
    const FactorOptions options{.by = GroupBy::material, .resolution = 4, .samples = 1};
    const Job job(room, options);
    double seen = 0;
    run_on(ocl::ray_backend, job, [&](const Row& row) { seen = row.factors[0] + row.backface; });
    EXPECT_NEAR(seen, 1, 1e-12);

    const std::array x{1.0, 2.0, 3.0, 4.0};
    const Operand operand{x, 4};
    Task task{job, job.ray_effort()};
    task.operand = &operand;
    std::vector<double> y;
    Report report;
    const EngineOptions defaults;
    ocl::ray_backend.start({defaults})
        ->run(
            task, [&](const Row& row) { y.assign(row.factors.begin(), row.factors.end()); }, report);
    ASSERT_EQ(y.size(), 4U);
    EXPECT_NEAR(y[0], 0.97, 0.03);
    EXPECT_NEAR(y[3], 4 * y[0], 1e-12);
}

TEST(LiveKernels, SweepARoomWithALampAndAMirror) {
    const SceneData room = build_scene(unit_cube(), {});
    live::LiveScene scene(room.geometry);
    std::vector<live::Finish> finishes(7, {{0, 0, 0, 1}, {1, 1, 1, 0}, {}});
    finishes[4].emission.w = 1;
    finishes[5].emission = {};
    scene.set_finishes(finishes);
    scene.set_lights(std::array{Light{.intensity = {1e-4, 1e-4, 1e-4}, .position = {0.5, 0.5, 0.5}}});
    scene.glosses.resize(6);
    scene.glosses[5] = {{{0, 1}, {0, 1}, {0, 1}}};
    const auto sweeper = live::make_opencl_sweeper(ocl::Queue(ocl::choose_device("", false)), scene,
                                                   std::vector<live::PatchLight>(6));
    live::Sweep sweep = scene.sweep();
    std::tie(sweep.patch_count, sweep.epoch) = std::pair(6, 1);
    sweeper->catch_up();
    for (sweep.stamp = 1; sweep.stamp <= 8; ++sweep.stamp, ++sweep.site) sweeper->run(sweep);
    EXPECT_NEAR(sweeper->means()[5].direct.x, opposite, 0.04);
}

TEST(RayKernels, FollowRaysFromAMirror) {
    Mesh mesh;
    add_level(mesh, "floor", {-99, 99}, {-99, 99}, 0, Looks::up);
    add_level(mesh, "mirror", {-99, 99}, {-99, 99}, 1, Looks::down);
    SceneData scene = build_scene(mesh, {});
    scene.specular.of_patch = {{}, {0.25, 0.75}};
    const FactorOptions options{.sensors = {{{{0, 0, 0.5}, {0, 0, 1}}}}, .resolution = 4};
    double escaped = 0;
    run_on(ocl::ray_backend, Job(scene, options), [&](const Row& row) { escaped = row.escaped; });
    EXPECT_NEAR(escaped, 0.25, 0.04);
}

TEST(ShadeKernels, PassLightThroughATranslucentRoof) {
    Mesh mesh;
    add_level(mesh, "floor", unit, unit, 0, Looks::up);
    add_level(mesh, "roof", {-9, 9}, {-9, 9}, 1, Looks::up);
    const SceneData scene = build_scene(mesh, {});
    const FactorOptions options{.rows = {.end = 1}, .samples = 3};
    Sources sources;
    sources.add(std::array{Vec(0, 0, 1), Vec(0, 0.6, 0.8), Vec(0, 0, -1)}, 0, {3, 6, 9});
    Insolation received;
    run_on(ocl::ray_backend, Job(scene, options, Shade{sources, {0, 0, 0.25, 0.25}}),
           [&](const Row& row) { received = bin_of(row, 0); }, {.memory_budget = 4096});
    EXPECT_NEAR(received.factor, 0.25 * 1.8, 1e-6);
    EXPECT_NEAR(received.hours, 0.25 * 6, 1e-6);
}

TEST(PairKernels, IntegrateOpenTouchingAndShadedPairs) {
    Mesh mesh;
    add_level(mesh, "lower", unit, unit, 0, Looks::up);
    add_level(mesh, "upper", unit, unit, 1, Looks::down);
    add_upright(mesh, "wall", unit, {0, 0.75});
    add_level(mesh, "plate", {0.25, 0.75}, {0.25, 0.75}, 0.75, Looks::down);
    const SceneData scene = build_scene(mesh, {});
    std::vector<double> factors;
    run_on(contour::opencl_backend, Job(scene, {.rows = {.end = 1}, .tolerance = 1e-2}),
           [&](const Row& row) { factors.assign(row.factors.begin(), row.factors.end()); });
    ASSERT_EQ(factors.size(), 3U);
    EXPECT_NEAR(factors[0], 0.1156206021, 1e-2);
    EXPECT_NEAR(factors[2], 0.0842042936, 1e-2);
}

// By symmetry, the plate hides half. The work that a request expects only decides which kernel takes it.
TEST(PairKernels, MeetADemandAloneAndInTeams) {
    Mesh mesh;
    add_level(mesh, "lower", unit, unit, 0, Looks::up);
    add_level(mesh, "upper", unit, unit, 10, Looks::down);
    add_level(mesh, "plate", {-1, 0.5}, {-1, 2}, 5, Looks::down);
    const SceneData scene = build_scene(mesh, {});
    const FactorOptions options{.rows = {.end = 1}, .tolerance = 1e-2};
    const Job job(scene, options);
    const contour::Facets facets({job, job.ray_effort()});
    const auto upper = std::ranges::find(facets.targets, 1U, &contour::Facet::slot) - facets.targets.begin();
    layer::control().poses_as_gpu = true;
    const ocl::Queue queue(ocl::list_devices().front());
    contour::PairPrograms programs(queue);
    const contour::Demand demand{.deviation = 1e-4F, .unseen = 4e-4F};
    const std::vector<contour::Request> requests{{0, to_index(upper), demand, 1e3},
                                                 {0, to_index(upper), demand, 1e6},
                                                 {0, to_index(upper), demand, 1e8}};
    std::vector<contour::Outcome> outcomes(3, {.error = -1});
    contour::DevicePairs(programs, facets).integrate(requests, {1e-2, job.confidence(1e-2), 0, 0}, outcomes);
    for (const contour::Outcome& outcome : outcomes) {
        EXPECT_NEAR(outcome.value, 0.0031620568 / 2, 5 * outcome.deviation);
        EXPECT_LE(outcome.deviation, 2e-4);
    }
}

TEST(ProductKernels, MultiplyRowsOfAnyLength) {
    constexpr std::uint32_t size = 70;
    // Row i has i + 1 halves, and x is the number of the column.
    ocl::DeviceMatrix matrix(ocl::list_devices().front(), size);
    std::vector<glm::vec4> x;
    for (const auto& [first, end] : {std::pair(0U, 3U), {3U, size}}) {
        RowBlock block{first};
        for (std::uint32_t row = first; row < end; ++row) {
            for (std::uint32_t column = 0; column <= row; ++column) block.entries.push_back({column, 0.5});
            block.starts.push_back(to_index(block.entries.size()));
            x.emplace_back(row, 1, 0, 0);
        }
        ASSERT_TRUE(matrix.add(block));
    }
    std::vector<glm::vec4> y(size);
    matrix.multiply(x, y);
    for (std::uint32_t row = 0; row < size; ++row)
        EXPECT_EQ(glm::vec3(y[row]), glm::vec3(row * (row + 1) / 4.0, (row + 1) / 2.0, 0));
}

}  // namespace
}  // namespace nusselt::test
