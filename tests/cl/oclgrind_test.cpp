// The ray kernels on jobs small enough for an interpreter; tests/cl/under-oclgrind runs these and the
// reductions. Makes no OpenGL context. Each job gets an OpenCL context of its own, because Oclgrind
// mixes up what it knows of a buffer with that of one that was freed.
#include "cl/ray_engine.hpp"
#include "support/support.hpp"

namespace nusselt::test {
namespace {

TEST(RayKernels, CountEveryRayOfASmallJob) {
    Mesh mesh = unit_cube();
    add_face(mesh, "sail", {{0.2, 0.2, 0.5}, {0.8, 0.3, 0.5}, {0.4, 0.9, 0.6}});
    const FactorOptions options{.resolution = 8, .samples = 1};
    const auto engine = [] { return ocl::make_ray_engine({}, false); };
    Report report;
    engine()->describe(report);
    RecordProperty("device", report.device);

    const SceneData room = build_scene(mesh, {});
    std::vector<double> escaped;
    engine()->run(
        Job(room, options), [&](const Row& row) { escaped.push_back(row.escaped); }, report);
    EXPECT_EQ(escaped, std::vector<double>(7));

    const SceneData block = build_scene(mesh, {.flip = {"*"}});
    std::vector<double> blocked;
    engine()->run(
        Job(block, options, SkyDome{}), [&](const Row& row) { blocked.push_back(row.blocked); }, report);
    EXPECT_EQ(blocked, (std::vector<double>{0, 0, 0, 0, 0, 0, 1}));
}

}  // namespace
}  // namespace nusselt::test
