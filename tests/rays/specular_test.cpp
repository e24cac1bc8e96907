// Rays that go on from mirrors, sheets and panes, against closed forms.
#include "base/access.hpp"
#include "scene/scene_data.hpp"
#include "support/paths.hpp"

#include <map>
#include <numbers>

namespace nusselt::test {
namespace {

class SpecularRays : public OnEveryEngine {
protected:
    static Scene scene_with(const Mesh& mesh, const std::map<std::string, Specular>& of_object,
                            const std::vector<std::string>& two_sided = {}) {
        auto scene =
            std::make_shared<SceneData>(build_scene(transformed(mesh, rotated), {.two_sided = two_sided}));
        for (const Patch& patch : scene->geometry.patches) {
            const auto found = of_object.find(scene->objects.names[scene->objects.of_face[patch.face]]);
            scene->specular.of_patch.push_back(found == of_object.end() ? Specular{} : found->second);
        }
        return detail::Access::make<Scene>(std::shared_ptr<const SceneData>(scene));
    }

    static FormFactors factors_of(const Scene& scene) {
        return engine().form_factors(scene, {.by = GroupBy::object, .resolution = 32, .samples = 16});
    }
};

TEST_P(SpecularRays, PlatesBetweenMirrorsAreInfinitePlates) {
    const FormFactors factors = factors_of(scene_with(
        unit_cube(), {{"cube_x0", {0, 1}}, {"cube_x1", {0, 1}}, {"cube_y0", {0, 1}}, {"cube_y1", {0, 1}}}));
    EXPECT_NEAR(factors.matrix.at(4, 5), 1, 1e-4);
    EXPECT_EQ(factors.matrix.at(4, 4), 0);
    EXPECT_EQ(factors.report.fallbacks.size(), GetParam() == EngineKind::raster ? 1 : 0);
}

TEST_P(SpecularRays, AMirrorIsAPlaneOfSymmetry) {
    Mesh half;
    add_level(half, "floor", unit, unit, 0, Looks::up);
    add_sphere(half, "ball", {0.4, 0.5, 0.5}, 0.3, 6, Facing::outward);
    const FormFactors known =
        engine().form_factors(Scene(half, {.symmetry = {std::nullopt, 0.0, std::nullopt}}),
                              {.by = GroupBy::object, .tolerance = 1e-4});
    add_upright(half, "mirror", {-2, 3}, {-1, 2});
    const FormFactors found = factors_of(scene_with(half, {{"mirror", {0, 1}}}));
    for (const auto& [row, column] : {std::pair(0, 1), std::pair(1, 0), std::pair(1, 1)})
        EXPECT_NEAR(found.matrix.at(row, column), known.matrix.at(row, column), 5e-4);
}

// Stokes's pile of plates.
TEST_P(SpecularRays, AStackOfSheetsPassesWhatItsSeriesSumsTo) {
    constexpr Specular sheet{0.6F, 0.3F};
    constexpr Range wide{-2000, 2000};
    Mesh mesh;
    add_level(mesh, "floor", unit, unit, 0, Looks::up);
    add_level(mesh, "top", wide, wide, 4, Looks::down);
    double passed = 1;
    double mirrored = 0;
    for (const double height : {1, 2, 3}) {
        add_level(mesh, "sheet", wide, wide, height, Looks::down);
        const double series = 1 / (1 - mirrored * sheet.mirrored);
        passed *= sheet.passed * series;
        mirrored = sheet.mirrored + sheet.passed * sheet.passed * mirrored * series;
    }

    EXPECT_NEAR(factors_of(scene_with(mesh, {{"sheet", sheet}}, {"sheet"})).matrix.at(0, 1), passed, 5e-3);
}

INSTANTIATE_TEST_SUITE_P(, SpecularRays, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

TEST(Panes, FollowFresnelsLaws) {
    for (const double given : {0.0, 0.1, 0.7, max_pane_transmittance})
        EXPECT_NEAR(specular_at(pane_of(given), 1).passed, given, 1e-6);
    // At Brewster's angle one polarisation passes whole.
    const double angle = std::atan(1.52);
    const double other = std::pow(std::sin(2 * angle - std::numbers::pi / 2), 2);
    const auto [passed, mirrored] =
        specular_at(pane_of(max_pane_transmittance), static_cast<float>(std::cos(angle)));
    EXPECT_NEAR(passed, (1 + (1 - other) / (1 + other)) / 2, 1e-5);
    EXPECT_NEAR(passed + mirrored, 1, 1e-5);
    EXPECT_NEAR(specular_at(pane_of(0), 1).mirrored, std::pow(0.52 / 2.52, 2), 1e-6);
    EXPECT_GT(specular_at(pane_of(0.7), 0).mirrored, 0.999);
}

}  // namespace
}  // namespace nusselt::test
