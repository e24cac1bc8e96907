#include "base/access.hpp"
#include "radiosity/lit_scenes.hpp"
#include "radiosity/path_tracer.hpp"
#include "scene/scene_data.hpp"

#include <numbers>

namespace nusselt::test {
namespace {

constexpr double pi = std::numbers::pi;

Solution solve(const Mesh& mesh, double max_edge, const RadiosityOptions& options = {},
               const EngineOptions& engine = {}) {
    return Radiosity(Scene(mesh, {.max_edge = max_edge}), options, engine).solve();
}

Mesh grey_floor() {
    Mesh mesh;
    add_level(mesh, "floor", {-1, 1}, {-1, 1}, 0, Looks::up);
    return mesh;
}

// The red of each patch of the floor, against a formula for its middle.
void expect_floor(const Solution& solution, double tolerance,
                  const std::function<double(double, double)>& radiosity) {
    const std::vector<Surface> patches = solution.refined_scene().surfaces(GroupBy::patch);
    for (std::size_t i = 0; i < patches.size() && patches[i].name.starts_with("floor"); ++i) {
        const auto [x, y, z] = patches[i].centroid;
        ASSERT_NEAR(solution.patches()[i].radiosity[0], radiosity(x, y), tolerance) << x << ", " << y;
    }
    EXPECT_TRUE(patches[0].name.starts_with("floor"));
}

using Furnace = OnEveryEngine;

TEST_P(Furnace, ReachesEmissionOverAbsorptance) {
    Mesh mesh = scenes::benchmark_room(1);
    add_sphere(mesh, "ball", {2, 1.5, 2.1}, 0.2, 4, Facing::outward);
    const Material glowing{.reflectance = {0.3, 0.8, 0.95}, .emission = {2, 1, 0.5}};
    const Solution solution = solve(dressed(transformed(mesh, rotated), {{"", glowing}}), 0.6,
                                    {.resolution = 16}, {.engine = GetParam()});
    double worst = 0;
    for (const Rgb& value : solution.radiosities(GroupBy::patch).values) {
        for (std::size_t i = 0; i < 3; ++i)
            worst = worse(worst, std::abs(value[i] * (1 - glowing.reflectance[i]) / glowing.emission[i] - 1));
    }
    RecordProperty("error", std::to_string(worst));
    EXPECT_LT(worst, 1e-3);
    EXPECT_LE(solution.report().residual, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(, Furnace, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

// At the defaults, and on every 53rd of the solver's own patches. The lamp, which would drown all else, is
// left out.
TEST(Reference, TheBoxAgreesWithAPathTracer) {
    const Scene scene = Scene::load(tests_folder() / "../scenes/box.obj");
    const Solution solution = Radiosity(scene).solve();
    const Mesh& mesh = detail::Access::data_of(scene)->source;
    const Scene refined = solution.refined_scene();
    const Geometry& geometry = detail::Access::data_of(refined)->geometry;
    const PathTracer tracer(mesh);
    constexpr int paths = 20000;
    double difference = 0;
    double all = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : difference, all)
    for (std::uint32_t patch = 0; patch < to_index(geometry.patches.size()); patch += 53) {
        const Material& material = mesh.materials[mesh.face_materials[geometry.patches[patch].face]];
        const double area = geometry.patches[patch].area;
        if (material.emission != Rgb{} || area == 0) continue;
        std::mt19937_64 random(patch);
        Vec known(0);
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            const auto count = static_cast<int>(std::ceil(paths * cell.area() / area));
            for (int i = 0; i < count; ++i) {
                const Vec2 place((i + 0.5) / count, glm::fract(i * std::numbers::phi + 0.5));
                known += cell.stretch(place) / (count * area) *
                         tracer.irradiance(geometry.origin + cell.at(place), cell.normal(), random);
            }
        }
        known *= to_vec(material.reflectance);
        difference += area * std::pow(glm::distance(known, to_vec(solution.patches()[patch].radiosity)), 2);
        all += area * glm::dot(known, known);
    }
    RecordProperty("error", std::to_string(std::sqrt(difference / all)));
    EXPECT_LT(std::sqrt(difference / all), 0.02);
}

TEST(Lights, APointAndASpotFallOffWithTheSquare) {
    Mesh mesh = dressed(grey_floor(), {{"", grey(0.5)}});
    mesh.lights = {{.intensity = {2, 2, 2}, .position = {0.2, 0, 1}}};
    const auto point = [](double x, double y) { return std::pow((x - 0.2) * (x - 0.2) + y * y + 1, -1.5); };
    expect_floor(solve(mesh, 0.05, {.resolution = 2}), 1e-3, point);

    mesh.lights[0] = {Light::Kind::spot, {2, 2, 2}, {0.2, 0, 1}, {0, 0, -3}, 10, 35};
    expect_floor(solve(mesh, 0.02, {.resolution = 2}), 6e-3, [&](double x, double y) {
        const double fade = (std::cbrt(point(x, y)) - std::cos(35 * pi / 180)) /
                            (std::cos(10 * pi / 180) - std::cos(35 * pi / 180));
        return point(x, y) * std::pow(std::clamp(fade, 0.0, 1.0), 2);
    });
}

TEST(Lights, SunSkyAndGroundLightAFreeWall) {
    Mesh mesh;
    add_upright(mesh, "wall", {0, 1}, {0, 1});
    const Scene scene(dressed(mesh, {{"", grey(0.5)}}), {.max_edge = 1});
    Lighting lighting = lighting_of(scene);
    // The wall faces north.
    add_daylight(lighting, scene, {.azimuth = 60, .altitude = 30});
    lighting.lights[0].intensity = {4, 0, 0};
    lighting.sky = {0, 1, 0};
    lighting.ground = {0, 0, 3};
    const Rgb value = Radiosity(scene, {.lighting = lighting}).solve().radiosities().values.at(0);
    EXPECT_NEAR(value[0], 0.5 * 4 * 0.5 * std::sqrt(0.75), 1e-9);
    EXPECT_NEAR(value[1], 0.25, 2e-3);
    EXPECT_NEAR(value[2], 0.75, 6e-3);
}

// Hardly one of a patch's rays would hit it.
TEST(Lights, ATinyLampLeavesNoBlotches) {
    for (const int bands : {0, 6}) {
        Mesh mesh = grey_floor();
        bands == 0 ? add_level(mesh, "lamp", {-0.005, 0.005}, {-0.005, 0.005}, 1, Looks::down)
                   : add_sphere(mesh, "lamp", {0, 0, 1}, 0.01, 2 * bands, Facing::outward);
        const Solution solution =
            solve(dressed(mesh, {{"", grey(0.5)}, {"lamp", grey(0, 1e4)}}), 0.05, {.resolution = 4});
        const double power = 1e4 * solution.refined_scene().surfaces(GroupBy::object)[1].area;
        expect_floor(solution, bands == 0 ? 5e-4 : 0.03, [&](double x, double y) {
            const double square = x * x + y * y + 1;
            return 0.5 * power / pi * (bands == 0 ? std::pow(square, -2) : std::pow(square, -1.5) / 4);
        });
    }
}

TEST(Lights, ADarkSceneGetsDaylightAndIsTold) {
    const Solution solution = solve(dressed(grey_floor(), {{"", grey(1)}}), 1);
    EXPECT_TRUE(warns(solution.report(), "daylight"));
    EXPECT_TRUE(warns(solution.report(), "clamped to 0.99: floor"));
    const Lighting& day = solution.lighting();
    ASSERT_GT(day.sky[0], 0);
    ASSERT_GT(-day.lights.at(0).intensity[0] * day.lights[0].direction[2], 0);
    expect_floor(solution, 1e-6, [&](double, double) {
        return 0.99 * (day.sky[0] - day.lights[0].intensity[0] * day.lights[0].direction[2]);
    });
    EXPECT_TRUE(warns(solve(unit_cube(), 1).report(), "no light reaches"));
}

TEST(Materials, ATextureIsAveragedOverEachPatch) {
    Material stripes = grey(0.8);
    stripes.reflectance_map = [](const Uv& uv) {
        return Rgb{uv[0] < 0.5 ? glm::fract(37 * uv[1]) : 1, 1, 1};
    };
    Mesh mesh = dressed(grey_floor(), {{"", stripes}});
    for (const std::uint32_t corner : mesh.corners)
        mesh.uvs.push_back({(mesh.positions[corner][0] + 1) / 2, (mesh.positions[corner][1] + 1) / 2});
    expect_floor(solve(mesh, 1, {.lighting = under_white_sky(Scene(mesh))}), 0.03,
                 [](double x, double) { return x < 0 ? 0.4 : 0.8; });
}

TEST(Materials, ATwoSidedOneShinesBothWays) {
    Mesh mesh;
    add_level(mesh, "floor", {0, 1}, {0, 1}, 0, Looks::up);
    add_level(mesh, "panel", {0, 1}, {0, 1}, 1, Looks::up);
    Material panel = grey(0, 1);
    EXPECT_EQ(solve(dressed(mesh, {{"", grey(0.5)}, {"panel", panel}}), 0.25).radiosities().values[0][0], 0);
    panel.two_sided = true;
    const Radiosities both = solve(dressed(mesh, {{"", grey(0.5)}, {"panel", panel}}), 0.25).radiosities();
    EXPECT_NEAR(both.values[0][0], 0.5 * opposite, 5e-4);
    EXPECT_EQ(both.rows.at(2).name, "panel:back");
}

TEST(Patches, AreRefinedAtAShadowsEdge) {
    Mesh mesh = grey_floor();
    add_level(mesh, "roof", {-3, 0.13}, {-3, 3}, 1, Looks::up);
    mesh.lights = {{.kind = Light::Kind::sun}};
    const Solution solution =
        Radiosity(Scene(mesh, {.max_edge = 0.5, .blockers = {"roof"}}), {.resolution = 2}).solve();
    double fine_area = 0;
    double coarse_area = 0;
    for (const Surface& patch : solution.refined_scene().surfaces(GroupBy::patch)) {
        if (std::abs(patch.centroid[0] - 0.16) < 0.04 && patch.area < 0.004) fine_area += patch.area;
        if (std::abs(patch.centroid[0] - 0.25) > 0.4 && std::abs(patch.area - 0.25) < 1e-9)
            coarse_area += patch.area;
    }
    // The edge lies in the third of eight strips from x = 0 to 0.5, and the rest of the floor stays whole.
    EXPECT_NEAR(fine_area, 2 * 0.5 / 8, 1e-9);
    EXPECT_NEAR(coarse_area, 3, 1e-9);
    EXPECT_NEAR(solution.radiosities().values[0][0], 0.7 * 0.87 / 2, 4e-3);
}

TEST(Patches, LetNoLightUnderAWall) {
    const Solution solution = Radiosity(parted_room(), {.resolution = 8}).solve();
    const std::vector<Surface> patches = solution.refined_scene().surfaces(GroupBy::patch);
    std::array<double, 2> brightest{};
    for (const LitMesh::Corner& corner : solution.mesh().corners) {
        const Surface& patch = patches[corner.patch];
        const bool is_beyond =
            patch.centroid[0] + 1e-4 * patch.normal[0] * (patch.name.starts_with("wall") ? 1 : 0) >
            0.9 + 0.3 * patch.centroid[1];
        if (!patch.name.starts_with("lamp"))
            brightest[is_beyond ? 1 : 0] =
                std::max<double>(brightest[is_beyond ? 1 : 0], corner.radiosity[0]);
    }
    EXPECT_GT(brightest[0], 1);
    EXPECT_LT(brightest[1], 1e-4);
}

// Beside a black solid that is convex, at least half of the sky is left.
TEST(Patches, HaveNoDarkHaloAroundWhatStandsOnThem) {
    Mesh mesh = grey_floor();
    add_box(mesh, "box", {-0.63, -0.41, -0.1}, {0.47, 0.52, 0.3}, Facing::outward);
    // Its facets are too short to be cut along.
    add_sphere(mesh, "dome", {0.5, 0.45, 0}, 0.3, 40, Facing::outward);
    const Scene scene(dressed(mesh, {{"", grey(0)}, {"floor", grey(0.5)}}), {.max_edge = 0.25});
    const Solution solution =
        Radiosity(scene, {.lighting = under_white_sky(scene), .resolution = 16}).solve();
    const std::vector<Surface> patches = solution.refined_scene().surfaces(GroupBy::patch);
    int partly_buried = 0;
    for (const LitMesh::Corner& corner : solution.mesh().corners) {
        const double backface = solution.patches()[corner.patch].backface;
        if (!patches[corner.patch].name.starts_with("floor") || backface > 0.9) continue;
        partly_buried += backface > 0.3 ? 1 : 0;
        EXPECT_GT(corner.radiosity[0], 0.5 * 0.45);
    }
    EXPECT_GT(partly_buried, 0);
}

// Under a black square, the closed form shows the true noise.
TEST(Patches, HaveTheirNoiseEstimatedWithinAFactorOfThree) {
    Mesh mesh = grey_floor();
    add_level(mesh, "roof", {-1, 1}, {-1, 1}, 1, Looks::down);
    const Scene scene(dressed(mesh, {{"", grey(0.5)}}), {.max_edge = 0.05, .blockers = {"roof"}});
    const Solution solution =
        Radiosity(scene, {.lighting = under_white_sky(scene), .refinement = 0, .resolution = 8}).solve();
    const auto corner = [](double a, double b) {
        return (a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)) +
                b / std::hypot(1, b) * std::atan(a / std::hypot(1, b))) /
               (2 * pi);
    };
    const std::vector<Surface> patches = solution.refined_scene().surfaces(GroupBy::patch);
    double squares = 0;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const auto [x, y, z] = patches[i].centroid;
        const double sky =
            1 - corner(1 - x, 1 - y) - corner(1 + x, 1 - y) - corner(1 - x, 1 + y) - corner(1 + x, 1 + y);
        squares += std::pow(solution.patches()[i].radiosity[0] / (0.5 * sky) - 1, 2) /
                   static_cast<double>(patches.size());
    }
    EXPECT_NEAR(std::log(solution.report().error_estimate.value_or(1) / std::sqrt(squares)), 0, std::log(3));
}

void expect_same_light(const Solution& a, const Solution& b) {
    ASSERT_EQ(a.patches().size(), b.patches().size());
    for (std::size_t i = 0; i < a.patches().size(); ++i)
        ASSERT_NEAR(a.patches()[i].radiosity[1], b.patches()[i].radiosity[1], 2e-4);
}

TEST(Matrix, GivesTheSameLightWhereverItIsKept) {
    const Scene scene = parted_room();
    const auto kept = [&](EngineKind engine, std::optional<std::size_t> budget, const std::string& place) {
        Solution solution =
            Radiosity(scene, {.refinement = 0, .resolution = 6, .matrix_budget = budget}, {.engine = engine})
                .solve();
        EXPECT_NE(solution.report().matrix.find(place), std::string::npos) << solution.report().matrix;
        return solution;
    };
    const Solution on_host = kept(EngineKind::embree, {}, "on the host");
    expect_same_light(on_host, kept(EngineKind::embree, 0, "not stored"));
    expect_same_light(on_host, kept(EngineKind::embree, 100'000, "on the host, "));
    const Solution unstored = kept(EngineKind::ray, 0, "not stored");
    expect_same_light(unstored, kept(EngineKind::ray, {}, "rows on " + unstored.report().device));

    for (const layer::Fault& fault :
         {layer::Fault{"drop_launch", "multiply", 3, 1}, layer::Fault{"halve_launch", "multiply"},
          layer::Fault{.kind = "edit_code", .old_code = "= sums[0];", .new_code = "= sums[0].yxzw;"}}) {
        layer::control().fault = fault;
        const Solution mended = kept(EngineKind::ray, {}, "on the host");
        expect_same_light(unstored, mended);
        EXPECT_TRUE(mended.report().fallbacks.at(0).starts_with("the matrix on a device: the check"));
    }
}

// With so many patches, OpenCL keeps what its rays hit, and no rows. Both engines trace the same rays.
TEST(Matrix, KeptHitsGiveTheSameLightAsRows) {
    if (!opencl_has_doubles()) GTEST_SKIP() << "hits are kept only on a device with double precision";
    Mesh mesh = grey_floor();
    add_box(mesh, "box", {-0.5, -0.4, -0.1}, {0.3, 0.2, 0.4}, Facing::outward);
    const Scene scene(dressed(mesh, {{"", grey(0.7)}}), {.max_edge = 0.0148});
    const auto solved = [&](EngineKind engine) {
        return Radiosity(scene, {.refinement = 0, .resolution = 2}, {.engine = engine}).solve();
    };
    const Radiosities known = solved(EngineKind::embree).radiosities();
    for (const int faults : {0, 1}) {
        layer::control().fault = {"drop_launch", "gather", 8, faults};
        if (faults == 0) layer::control().fault = {};
        const Solution solution = solved(EngineKind::ray);
        EXPECT_GT(solution.patches().size(), 20000);
        EXPECT_EQ(std::ssize(solution.report().fallbacks), faults);
        const Radiosities found = solution.radiosities();
        for (std::size_t row = 0; row < known.values.size(); ++row)
            EXPECT_NEAR(found.values[row][0], known.values[row][0], 1e-3);
    }
}

TEST(Matrix, ServesOtherLightsAndColours) {
    const Scene scene = parted_room();

    RadiosityOptions options{.refinement = 0, .resolution = 6};
    Radiosity radiosity(scene, options, {.engine = EngineKind::ray});
    std::ignore = radiosity.solve();
    Lighting& lighting = radiosity.lighting();
    lighting.materials[0].reflectance = {0.1, 0.2, 0.3};
    lighting.materials.back().emission = {};
    lighting.lights.push_back({.position = {1.6, 0.5, 0.5}});

    std::vector<double> residuals;
    layer::control().fault = {"refuse_launch", "trace"};
    const Solution relit =
        radiosity.solve([&](const Solution& so_far) { residuals.push_back(so_far.report().residual); });
    EXPECT_EQ(layer::control().faults_fired, 0) << "no ray was traced for form factors";
    layer::control().fault = {};
    EXPECT_EQ(std::ssize(residuals), relit.report().iterations);
    options.lighting = lighting;
    expect_same_light(relit, Radiosity(scene, options, {.engine = EngineKind::ray}).solve());

    lighting.sky = {-1, 0, 0};
    expect_error(ErrorCode::bad_input, {"the sky"}, [&] { std::ignore = radiosity.solve(); });
}

}  // namespace
}  // namespace nusselt::test
