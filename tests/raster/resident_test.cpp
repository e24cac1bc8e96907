// What the raster backend keeps from one job to the next.
#include "support/gl_controls.hpp"
#include "support/paths.hpp"

#include "backends/raster/tiling.hpp"
#include "scene/motion.hpp"

namespace nusselt::test {
namespace {

class KeptOnDevice : public testing::TestWithParam<gl::RasteriserKind> {
protected:
    static Mesh cube_with_lid() {
        Mesh mesh = unit_cube();
        add_level(mesh, "lid", {0.25, 0.75}, {0.25, 0.75}, 0.9, Looks::down);
        return mesh;
    }

    static Transform lowered(double depth) { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -depth, 0, 0, 0, 1}; }

    // From the middle of the floor.
    static double factor_to_lid(const FormFactors& result) { return result.matrix.at(0, 6); }

    // Four times the closed form for a point under the corner of a square.
    static double known_factor(double height) {
        const double ratio = 0.25 / std::hypot(0.25, height);
        return 4 / std::numbers::pi * ratio * std::atan(ratio);
    }

    PreferredRasteriser preferred{GetParam()};
    Engine engine{{.reduce = Reduce::openmp}};
    FactorOptions on_floor{.sensors = {{{{0.5, 0.5, 0}, {0, 0, 1}}}}, .resolution = 128, .samples = 4};
};

TEST_P(KeptOnDevice, OneRowAfterAnotherAllocatesNothing) {
    PreparedScene prepared = engine.prepare(Scene(unit_cube()));
    FactorOptions options{.resolution = 32, .samples = 64};
    options.row_list = {0};
    std::ignore = prepared.form_factors(options);
    const DroppedCall<glNamedBufferStorage> buffers(0);
    const DroppedCall<glTextureStorage3D> textures(0);
    for (std::size_t row = 0; row < 6; ++row) {
        options.row_list = {row};
        EXPECT_NEAR(prepared.form_factors(options).matrix.at(0, row ^ 1U), opposite, 2e-3);
    }
    EXPECT_EQ(buffers.calls + textures.calls, 0);
}

TEST_P(KeptOnDevice, EarlierJobsLeaveNothingBehind) {
    const Scene scene(scenes::benchmark_room(2));
    const Scene other(cube_with_lid());
    const std::vector<std::pair<Scene, FactorOptions>> jobs{
        {scene, {.rows = {.end = 8}, .resolution = 16, .samples = 1}},
        {scene, {.rows = {.end = 3}, .resolution = 16, .samples = 1}},
        {scene, {.by = GroupBy::object, .rows = {.end = 2}, .resolution = 16, .samples = 1}},
        {other, {.resolution = 16, .samples = 1}},
        {scene, {.rows = {.end = 40}, .resolution = 8, .samples = 1}}};
    const auto refuse = [](const Row& /*row*/) { throw std::range_error("enough"); };
    for (const auto& [subject, options] : jobs) {
        const FormFactors fresh = Engine({.reduce = Reduce::openmp}).form_factors(subject, options);
        EXPECT_EQ(engine.form_factors(subject, options).matrix.values, fresh.matrix.values);
        EXPECT_THROW(engine.for_each_row(subject, refuse, options), std::range_error);
        const FormFactors again = engine.form_factors(subject, options);
        EXPECT_EQ(again.matrix.values, fresh.matrix.values);
        EXPECT_EQ(again.report.fallbacks, fresh.report.fallbacks);
    }
}

TEST_P(KeptOnDevice, EachNumberingOfColumnsFollowsAMove) {
    PreparedScene prepared = engine.prepare(Scene(cube_with_lid()));
    for (const double depth : {0.1, 0.6, 0.3}) {
        prepared.set_transform("lid", lowered(depth));
        for (const GroupBy by : {GroupBy::face, GroupBy::object}) {
            on_floor.by = by;
            EXPECT_NEAR(factor_to_lid(prepared.form_factors(on_floor)), known_factor(0.9 - depth), 1e-3);
        }
    }
    prepared.set_visible("lid", false);
    EXPECT_EQ(factor_to_lid(prepared.form_factors(on_floor)), 0);
}

TEST_P(KeptOnDevice, ALostUploadOfABodyIsDoneAgain) {
    PreparedScene prepared = engine.prepare(Scene(cube_with_lid()));
    prepared.set_transform("lid", lowered(0.1));
    std::ignore = prepared.form_factors(on_floor);
    prepared.set_transform("lid", lowered(0.6));
    const DroppedCall<glNamedBufferSubData> dropped(1);
    const FormFactors result = prepared.form_factors(on_floor);
    EXPECT_NEAR(factor_to_lid(result), known_factor(0.3), 1e-3);
    EXPECT_NE(testing::PrintToString(result.report.fallbacks).find("that moved is stale"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(, KeptOnDevice,
                         testing::Values(gl::RasteriserKind::pipeline, gl::RasteriserKind::compute));

TEST(Tiles, HaveTheBodiesThatAreVisible) {
    Mesh mesh;
    for (const int level : {0, 1, 2})
        add_level(mesh, "level" + std::to_string(level), unit, unit, level, Looks::up);
    Motion motion(std::make_shared<const SceneData>(build_scene(mesh, {})));
    motion.set_visible("level1", false);
    motion.set_transform("level2", {1, 0, 0, 0.1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    const std::shared_ptr<const SceneData> scene = motion.articulated();
    ASSERT_NE(scene, nullptr);
    const Geometry& geometry = scene->geometry;

    const Tiling tiling(geometry, std::vector(geometry.mesh.triangles.size(), true), 0.1, {0, 0, 1});
    RowRandom random(0, 0);
    std::vector<Tile> tiles;
    tiling.add_tiles({0, 0, 1}, random, tiles);
    std::set<std::uint32_t> faces;
    for (const Tile& tile : tiles) {
        for (const auto& [first, end] : tile.triangles) {
            for (std::uint32_t place = first; place < end; ++place)
                faces.insert(geometry.patches[geometry.mesh.triangles[place].front].face);
        }
    }
    EXPECT_EQ(faces, (std::set<std::uint32_t>{0, 2}));
}

}  // namespace
}  // namespace nusselt::test
