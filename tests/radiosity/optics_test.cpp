// Light through masks and glass, and by way of mirrors.
#include "radiosity/lit_scenes.hpp"

#include <numbers>

namespace nusselt::test {
namespace {

constexpr Range very_wide{-300, 300};

Material mirror_of(const Rgb& specular) {
    return {.reflectance = {}, .specular = specular};
}

// The floor is the first object, and reflects half.
Vec floor_irradiance(const Solution& solution) {
    return 2.0 * to_vec(solution.radiosities(GroupBy::object).values.at(0));
}

void expect_within(const Vec& found, const Vec& known, double share) {
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(found[i], known[i], share * known[i] + 1e-9) << "colour " << i;
}

using LightOnEngines = OnEveryEngine;

// Each surface emits what it absorbs, so all irradiance is one.
TEST_P(LightOnEngines, AFurnaceOfEveryKindOfSurfaceIsUniform) {
    const auto glowing = [](const Rgb& reflectance, const Rgb& specular, const Rgb& transmittance) {
        return Material{
            .reflectance = reflectance,
            .emission = to_array(1.0 - to_vec(reflectance) - to_vec(specular) - to_vec(transmittance)),
            .specular = specular,
            .transmittance = transmittance};
    };
    std::map<std::string, Material> materials{
        {"", glowing({0.6, 0.5, 0.4}, {}, {})},
        {"ball", glowing({0.1, 0.2, 0.3}, {0.7, 0.4, 0.2}, {})},
        {"veil", glowing({0.3, 0.3, 0.3}, {0.1, 0.1, 0.1}, {0.2, 0.5, 0.4})},
        {"leaf", glowing({0.2, 0.7, 0.2}, {}, {})},
        {"mirror", glowing({}, {1, 1, 1}, {})},
        {"pane", {.transmittance = {0.9183, 0.9183, 0.9183}, .is_glass = true}}};
    for (const char* sheet : {"veil", "leaf", "mirror"}) materials[sheet].two_sided = true;
    materials["leaf"].opacity_map = [](const Uv& uv) { return glm::fract(uv[0]) < 0.6 ? 1.0 : 0.0; };
    Mesh mesh;
    add_box(mesh, "room", {0, 0, 0}, {3, 3, 3}, Facing::inward);
    add_sphere(mesh, "ball", {0.7, 2.2, 0.6}, 0.4, 4, Facing::outward);
    add_level(mesh, "veil", {0.3, 2}, {0.5, 2.5}, 1.2, Looks::up);
    add_level(mesh, "leaf", {1, 2.8}, {0.2, 2}, 1.7, Looks::down);
    add_level(mesh, "pane", {0.2, 2.5}, {1, 2.8}, 2.3, Looks::up);
    add_level(mesh, "mirror", {1.5, 2.7}, {0.3, 2}, 0.5, Looks::up);
    mesh = transformed(dressed(mesh, materials), rotated);

    const Solution solution =
        Radiosity(Scene(mesh, {.max_edge = 1}), {.refinement = 0, .resolution = 24}, {.engine = GetParam()})
            .solve();
    const Radiosities found = solution.radiosities(GroupBy::object);
    for (std::size_t row = 0; row < found.rows.size(); ++row) {
        const std::string name = found.rows[row].name.substr(0, found.rows[row].name.find(':'));
        const Material& material = materials.at(materials.contains(name) ? name : "");
        SCOPED_TRACE(found.rows[row].name);
        if (name != "pane")
            expect_within(to_vec(found.values[row]), to_vec(material.emission) + to_vec(material.reflectance),
                          2e-3);
    }
    EXPECT_EQ(solution.report().fallbacks.empty(), GetParam() != EngineKind::raster);
}

// Half of a square over the floor is cut away, which by symmetry leaves half of its shade.
TEST_P(LightOnEngines, EveryEngineSeesThroughAMask) {
    Material screen = grey(0);
    screen.opacity_map = [](const Uv& uv) { return uv[0] - 0.5 < 0.37 * (uv[1] - 0.5) ? 1.0 : 0.0; };
    Mesh mesh;
    add_level(mesh, "floor", unit, unit, 0, Looks::up);
    add_level(mesh, "screen", unit, unit, 1, Looks::up);
    mesh = dressed(mesh, {{"", grey(0.5)}, {"screen", screen}});
    for (const std::uint32_t corner : mesh.corners)
        mesh.uvs.push_back({mesh.positions[corner][0], mesh.positions[corner][1]});
    const Scene scene(mesh, {.max_edge = 0.15});
    Lighting lighting = lighting_of(scene);
    lighting.sky = {1, 0, 0};
    lighting.lights = {{.kind = Light::Kind::sun, .intensity = {0, 1, 0}}};
    const Solution solution =
        Radiosity(scene, {.lighting = lighting, .refinement = 2}, {.engine = GetParam()}).solve();
    expect_within(floor_irradiance(solution), {1 - opposite / 2, 0.5, 0}, 5e-3);
    EXPECT_EQ(solution.report().engine == "raster", GetParam() == EngineKind::raster);
}

INSTANTIATE_TEST_SUITE_P(, LightOnEngines, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

// A tiny floor, so that what it reflects counts for nothing.
Mesh floor_under(std::initializer_list<double> heights, const Material& sheet) {
    Mesh mesh;
    add_level(mesh, "floor", {0, 0.1}, {0, 0.1}, 0, Looks::up);
    for (const double height : heights) add_level(mesh, "sheet", very_wide, very_wide, height, Looks::up);
    return dressed(mesh, {{"", grey(0.5)}, {"sheet", sheet}});
}

TEST(Optics, TintedSheetsFilterSkySunAndLamps) {
    const Vec passed(0.2, 0.5, 0.8);
    Mesh mesh = floor_under({1, 2}, {.reflectance = {}, .transmittance = to_array(passed)});
    const auto lit = [&](const Rgb& sky) {
        const Scene scene(mesh, {.max_edge = 600});
        Lighting lighting = lighting_of(scene);
        lighting.sky = sky;
        return floor_irradiance(
            Radiosity(scene, {.lighting = lighting, .refinement = 0, .samples = 64}).solve());
    };
    EXPECT_LT(glm::distance(lit({1, 1, 1}), passed * passed), 2e-3);
    mesh.lights = {{.kind = Light::Kind::sun}};
    expect_within(lit({}), passed * passed, 1e-6);

    mesh.lights.clear();
    add_level(mesh, "lamp", {0, 0.1}, {0, 0.1}, 10, Looks::down);
    mesh.materials.push_back(grey(0, 1e4 * std::numbers::pi));
    mesh.face_materials.push_back(to_index(mesh.materials.size() - 1));
    expect_within(lit({}), passed * passed, 1e-3);
}

// Stokes's pile of clear plates: n of them pass (1 - r) / (1 + (2 n - 1) r) at right angles.
TEST(Optics, SunGetsThroughAStackOfPanes) {
    Mesh mesh;
    add_level(mesh, "floor", unit, unit, 0, Looks::up);
    for (const double height : {30.0, 30.1, 30.2})
        add_level(mesh, "pane", {-1, 2}, {-1, 2}, height, Looks::up);
    mesh = dressed(
        mesh, {{"", grey(0.5)}, {"pane", {.transmittance = {0.9183, 0.9183, 0.9183}, .is_glass = true}}});
    mesh.lights = {{.kind = Light::Kind::sun}};
    const double r = std::pow(0.52 / 2.52, 2);
    expect_within(
        floor_irradiance(Radiosity(Scene(mesh, {.max_edge = 1}), {.refinement = 0, .resolution = 4}).solve()),
        Vec((1 - r) / (1 + 5 * r)), 2e-3);
}

// The floor gets as much as from the source and its image.
TEST(Optics, AMirrorDoublesALightAndALamp) {
    for (const bool is_lamp : {false, true}) {
        const Vec mirrored(1, 0.5, 0);
        const auto lit = [&](bool has_mirror, double y) {
            Mesh mesh;
            add_level(mesh, "floor", {-1, 1}, {0, 2}, 0, Looks::up);
            if (has_mirror) add_upright(mesh, "mirror", {-1.5, 1.5}, {0, 1.5});
            if (is_lamp) add_level(mesh, "lamp", {-0.2, 0.2}, {y - 0.2, y + 0.2}, 1, Looks::down);
            mesh = dressed(
                mesh, {{"", grey(0.5)}, {"mirror", mirror_of(to_array(mirrored))}, {"lamp", grey(0, 1)}});
            if (!is_lamp) mesh.lights = {{.position = {0, y, 1}}};
            return floor_irradiance(
                Radiosity(Scene(mesh, {.max_edge = 0.25}), {.refinement = 0, .resolution = 4}).solve());
        };
        expect_within(lit(true, 0.5), lit(false, 0.5) + mirrored * lit(false, -0.5), 3e-3);
    }
}

TEST(Optics, SharesOverOneAreRefused) {
    const auto make = [](const Material& sheet) { std::ignore = Radiosity(Scene(floor_under({1}, sheet))); };
    expect_error(ErrorCode::bad_input, {"sheet", "exceed 1"}, [&] { make({.transmittance = {0, 0.4, 0}}); });
    expect_error(ErrorCode::bad_input, {"sheet", "0.918"}, [&] {
        make({.transmittance = {1, 1, 1}, .is_glass = true});
    });
}

}  // namespace
}  // namespace nusselt::test
