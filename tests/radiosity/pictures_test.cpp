#include "app_support.hpp"
#include "base/access.hpp"
#include "pictures/lit/lightmap.hpp"
#include "radiosity/lit_scenes.hpp"

namespace nusselt::test {
namespace {

double red_at(const Image& image, int x, int y) {
    return image.pixels.at(3 * (static_cast<std::size_t>(y) * image.width + x));
}

Solution in_sunlight(Mesh mesh, const Vec3& direction) {
    mesh.lights = {{.kind = Light::Kind::sun, .direction = direction}};
    return Radiosity(Scene(dressed(mesh, {{"", grey(0.5)}}), {.max_edge = 10}),
                     {.refinement = 0, .resolution = 2})
        .solve();
}

// From far above, so that the picture is a plan of the square from -1 to 1.
Image plan_of(const Solution& solution) {
    return render(solution,
                  {40, 40, Camera{{0, 0, 100}, {0, 0, 0}, 2 * std::atan(0.01) * 180 / std::numbers::pi}});
}

TEST(Render, ShadesABallSmoothlyAndKeepsCreases) {
    Mesh ball;
    add_sphere(ball, "ball", {0, 0, 0}, 1, 10, Facing::outward);
    const Image round = plan_of(in_sunlight(ball, {-1, 0, 0}));
    // Flat facets of 18 degrees would be off by up to 0.08.
    for (int x = 21; x < 36; ++x) EXPECT_NEAR(red_at(round, x, 20), 0.5 * (x + 0.5 - 20) / 20, 0.025) << x;

    Mesh roof;
    add_face(roof, "west", {{-1, -1, -1}, {0, -1, 0}, {0, 1, 0}, {-1, 1, -1}});
    add_face(roof, "east", {{0, -1, 0}, {1, -1, -1}, {1, 1, -1}, {0, 1, 0}});
    const Image gable = plan_of(in_sunlight(roof, {-1, 0, -1}));
    EXPECT_NEAR(red_at(gable, 19, 20), 0, 1e-6);
    EXPECT_NEAR(red_at(gable, 20, 20), 0.5, 1e-6);
}

TEST(Render, AMeshsNormalsAndColoursMoveWithIt) {
    Mesh mesh;
    add_level(mesh, "tile", {-1, 1}, {-1, 1}, 0, Looks::up);
    for (const std::uint32_t corner : mesh.corners) {
        mesh.normals.push_back({0.6, 0, 0.8});
        mesh.colours.push_back({(mesh.positions[corner][0] + 1) / 2, 0, 0});
    }
    mesh.lights = {{.kind = Light::Kind::sun, .direction = {0.6, 0, -0.8}}};
    Engine engine({.engine = EngineKind::embree});
    PreparedScene prepared = engine.prepare(Scene(dressed(mesh, {{"", grey(0.5)}}), {.max_edge = 10}));
    prepared.set_transform("tile", {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    const Image image = plan_of(Radiosity(prepared.scene(), {.refinement = 0, .resolution = 2}).solve());
    EXPECT_NEAR(red_at(image, 9, 30), 0.5 * (1 - 9.5 / 40), 1e-3);

    mesh.normals.pop_back();
    expect_error(ErrorCode::bad_input, {"3 normals for 4 corners"}, [&] { std::ignore = Scene(mesh); });
}

TEST(Render, TheDefaultCameraShowsAllOfTheScene) {
    Mesh mesh;
    add_box(mesh, "tower", {5e6, 4e5, 0}, {10, 20, 60}, Facing::outward);
    const Scene scene(dressed(mesh, {{"", grey(0, 1)}}), {.max_edge = 100});
    const Image image = render(Radiosity(scene).solve(), {60, 40});
    int rows_with_tower = 0;
    for (int y = 0; y < 40; ++y) {
        rows_with_tower += red_at(image, 30, y) > 0.5 ? 1 : 0;
        EXPECT_EQ(red_at(image, 0, y) + red_at(image, 59, y), 0);
    }
    EXPECT_GT(rows_with_tower, 28);
    EXPECT_LT(red_at(image, 30, 0) + red_at(image, 30, 39), 0.5);
}

TEST(Render, TheRoomBeyondAWallIsBlack) {
    const Solution solution = Radiosity(parted_room(), {.resolution = 8}).solve();
    const auto brightest = [&](double x) {
        const Image image = render(solution, {64, 64, Camera{{x, 0.5, 0.5}, {1, 0.5, 0.5}, 100}});
        return *std::max_element(image.pixels.begin(), image.pixels.end());
    };
    EXPECT_GT(brightest(0.1), 0.5);
    EXPECT_LT(brightest(1.9), 1e-4);
}

// Two and a half turns of a ramp that is flat enough to be one chart.
Mesh ramp_and_ball() {
    Mesh mesh;
    const auto at = [](int step, double radius) {
        return Vec3{radius * std::cos(0.3 * step), radius * std::sin(0.3 * step), 0.03 * step};
    };
    for (int step = 0; step < 52; ++step)
        add_face(mesh, "ramp", {at(step, 1), at(step, 2), at(step + 1, 2), at(step + 1, 1)});
    add_sphere(mesh, "ball", {0, 0, 3}, 0.7, 8, Facing::outward);
    return mesh;
}

TEST(Lightmap, ChartsKeepTheirDensityAndNeverOverlap) {
    const SceneData scene = build_scene(ramp_and_ball(), {.two_sided = {"ramp"}});
    const pictures::Atlas atlas = pictures::lay_out_charts(scene.geometry, 20);
    std::vector<int> covers(static_cast<std::size_t>(atlas.width) * atlas.height);
    EXPECT_EQ(atlas.triangles.size(), scene.geometry.mesh.triangles.size() + 104);
    for (const auto& [triangle, back, c] : atlas.triangles) {
        const double whole = pictures::turn_of(c[0], c[1], c[2]);
        const double share =
            std::abs(whole) / 2 /
            (400 *
             glm::length(area_vector(scene.geometry.mesh.points(scene.geometry.mesh.triangles[triangle]))));
        EXPECT_TRUE(share > 0.7 && share < 1 + 1e-9) << share;
        const auto corners = c;
        pictures::for_texels_near(corners, 1, [&](int x, int y) {
            ASSERT_TRUE(x >= 0 && y >= 0 && x < atlas.width && y < atlas.height);
            const auto inside = [&](std::size_t i) {
                return pictures::turn_of(corners[i], corners[(i + 1) % 3], {x + 0.5, y + 0.5}) / whole > 1e-3;
            };
            covers[y * atlas.width + x] += inside(0) && inside(1) && inside(2) ? 1 : 0;
        });
    }
    EXPECT_EQ(*std::max_element(covers.begin(), covers.end()), 1);
}

// Each side of the cube has a light of its own, and filtering at its very corners must give just that.
TEST(Lightmap, SeamsDoNotBleed) {
    Mesh mesh;
    add_box(mesh, "cube", {0, 0, 0}, {1, 1, 1}, Facing::outward);
    const Vec towards = glm::normalize(Vec(1, 2, 3));
    const Solution solution = in_sunlight(mesh, to_array(-towards));
    const radiosity::ShadingScene& shading = *detail::Access::data_of(solution)->model->shading;
    const Image map = bake_lightmap(solution, {.texel_density = 7.3}).irradiance;
    for (const auto& mapped : pictures::lay_out_charts(shading.geometry(), 7.3).triangles) {
        const Vec normal = glm::normalize(
            area_vector(shading.geometry().mesh.points(shading.geometry().mesh.triangles[mapped.triangle])));
        for (const Vec2& corner : mapped.corners) {
            pictures::for_texels_near({corner, corner, corner}, 1, [&](int x, int y) {
                EXPECT_NEAR(red_at(map, x, y), std::max(glm::dot(normal, towards), 0.0), 1e-6);
            });
        }
    }
    const Image indirect = bake_lightmap(solution, {.indirect_only = true}).irradiance;
    EXPECT_EQ(*std::max_element(indirect.pixels.begin(), indirect.pixels.end()), 0);
}

TEST(Lightmap, TheMeshsOwnLayoutIsUsedIfItIsSound) {
    Mesh mesh;
    add_face(mesh, "lit", {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    add_face(mesh, "dark", {{2, 0, 0}, {2, 1, 0}, {3, 0, 0}});
    mesh.lightmap_uvs = {{0, 0}, {0.5, 0}, {0, 0.5}, {1, 1}, {0.5, 1}, {1, 0.5}};
    const Lightmap own = bake_lightmap(in_sunlight(mesh, {0, 0, -1}), {.size = 32});
    EXPECT_EQ(own.irradiance.width, 32);
    EXPECT_NEAR(red_at(own.irradiance, 3, 3), 1, 1e-6);
    EXPECT_EQ(red_at(own.irradiance, 28, 28), 0);
    EXPECT_TRUE(own.warnings.empty());

    std::copy_n(mesh.lightmap_uvs.begin(), 3, mesh.lightmap_uvs.begin() + 3);
    EXPECT_EQ(bake_lightmap(in_sunlight(mesh, {0, 0, -1}), {.size = 32}).warnings.size(), 1U);
}

TEST(IdImages, HoldTheRowOfTheirView) {
    Mesh mesh = unit_cube();
    const FactorOptions options{.sensors = {{{{0.5, 0.5, 0}, {0, 0, 1}}}}, .resolution = 64};
    Engine engine({.engine = EngineKind::raster});
    const IdImage image = id_image(engine, Scene(mesh), options);
    const std::vector<double> weights = hemicube_weights(64);
    double to_ceiling = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) to_ceiling += image.ids.at(i) == 5 ? weights[i] : 0;
    EXPECT_NEAR(to_ceiling, 0.2394564705, 3e-3);
    expect_error(ErrorCode::bad_input, {"raster"}, [&] {
        Engine other;
        std::ignore = id_image(other, Scene(mesh), options);
    });
}

using SkyColumns = OnEveryEngine;

TEST_P(SkyColumns, ComeAfterTheSurfaces) {
    Mesh mesh;
    add_upright(mesh, "wall", {0, 1}, {0, 1});
    add_level(mesh, "floor", {0, 1}, {0, 1}, 0, Looks::up);
    const FormFactors factors =
        engine().form_factors(Scene(mesh), {.dome = SkyDome{}, .resolution = like(64), .samples = 64});
    ASSERT_EQ(factors.column_names.size(), 2U + 146);
    EXPECT_EQ(factors.column_names[2], "(ground)");
    EXPECT_NEAR(factors.matrix.at(0, 1), adjacent, 2e-3);
    EXPECT_NEAR(factors.matrix.at(0, 2), 0.5 - adjacent, 2e-3);
    EXPECT_EQ(factors.escaped[0], 0);
}

INSTANTIATE_TEST_SUITE_P(, SkyColumns, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

}  // namespace
}  // namespace nusselt::test
