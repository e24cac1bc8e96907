#include "support/paths.hpp"

namespace nusselt::test {
namespace {

const FactorOptions tiny{.resolution = 8, .samples = 1};

std::string engine_for(const EngineOptions& options) {
    return Engine(options).form_factors(Scene(unit_cube()), tiny).report.engine;
}

TEST(Choice, ASmallJobStartsNoDevice) {
    const Report report = Engine().form_factors(Scene(unit_cube()), tiny).report;
    EXPECT_EQ(report.engine, "embree");
    EXPECT_TRUE(report.fallbacks.empty());
}

TEST(Choice, ALargeJobTakesTheGpuOrSaysWhyNot) {
    // One row of it, which is enough to see the choice.
    const FactorOptions large{.rows = {.end = 1}, .resolution = 256, .samples = 4};
    const Report report = Engine().form_factors(Scene(scenes::benchmark_room(10)), large).report;
    EXPECT_EQ(report.engine, gl_is_software() ? "embree" : "ray");
    ASSERT_EQ(report.fallbacks.size(), gl_is_software() ? 1U : 0U);
    for (const std::string& fallback : report.fallbacks)
        EXPECT_TRUE(fallback.starts_with("ray: ")) << fallback;
}

TEST(Choice, ASceneTooWideForFloatsIsDrawn) {
    Mesh mesh = unit_cube();
    add_box(mesh, "far", {1e5, 0, 0}, {1, 1, 1}, Facing::inward);
    EXPECT_EQ(Engine().form_factors(Scene(mesh), {.rows = {.end = 1}, .samples = 16}).report.engine,
              "raster");
    // With so few rays, their noise hides the rounding.
    EXPECT_EQ(Engine().form_factors(Scene(mesh), tiny).report.engine, "embree");
}

TEST(Choice, OptionsImplyTheirEngine) {
    EXPECT_EQ(engine_for({.ids = IdEncoding::rgba8}), "raster");
    EXPECT_EQ(engine_for({.device = "0"}), "ray");
    EXPECT_EQ(engine_for({.engine = EngineKind::raster, .device = "0"}), "raster");
    expect_error(ErrorCode::bad_input, {"raster"},
                 [] { engine_for({.engine = EngineKind::ray, .transport = Transport::host}); });
    expect_error(ErrorCode::path_unavailable, {"'99'"}, [] { engine_for({.device = "99"}); });
}

TEST(Choice, AMatrixThatCannotFitIsRefusedBeforeTheWork) {
    // Some 50,000 entries in each of 777,600 rows.
    const Scene scene(unit_cube(), {.max_edge = 1.0 / 360});
    const FactorOptions options{
        .by = GroupBy::patch, .resolution = 128, .samples = 1, .progress = [](double) {
            throw std::logic_error("the work has started");
        }};
    expect_error(ErrorCode::bad_input, {"777600 x 777600", "GiB", "merge"},
                 [&] { std::ignore = Engine({.engine = EngineKind::embree}).form_factors(scene, options); });
}

}  // namespace
}  // namespace nusselt::test
