// Light that runs on while the scene changes.
#include <GL/glew.h>

#include "device/gl/api.hpp"
#include "device/gl/context.hpp"
#include "live_display.hpp"
#include "option_names.hpp"
#include "radiosity/lit_scenes.hpp"
#include "radiosity/path_tracer.hpp"
#include "scene/scene_data.hpp"

#include <numbers>

namespace nusselt::test {
namespace {

const RadiosityOptions coarse{.refinement = 0, .resolution = 16};

LiveStep settle(Radiosity& radiosity, double rays) {
    LiveStep step = radiosity.step(0);
    bool has_new_patches = step.has_new_patches;
    while (step.rays < rays) has_new_patches |= (step = radiosity.step(0)).has_new_patches;
    step.has_new_patches = has_new_patches;
    return step;
}

Transform shifted_by(double x, double y, double z) {
    return {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1};
}

void expect_alike(const Solution& found, const Solution& known, double share) {
    const Radiosities a = found.radiosities(GroupBy::object);
    const Radiosities b = known.radiosities(GroupBy::object);
    ASSERT_EQ(a.rows.size(), b.rows.size());
    for (std::size_t row = 0; row < a.rows.size(); ++row)
        EXPECT_LE(glm::distance(to_vec(a.values[row]), to_vec(b.values[row])),
                  share * glm::length(to_vec(b.values[row])))
            << a.rows[row].name;
}

Rgb light_of(const Solution& solution, const std::string& object) {
    const Radiosities all = solution.radiosities(GroupBy::object);
    return all.values.at(std::ranges::find(all.rows, object, &Surface::name) - all.rows.begin());
}

// Each wall emits what it absorbs, so all irradiance is one.
Scene glowing_room() {
    Mesh mesh;
    add_box(mesh, "room", {0, 0, 0}, {2, 2, 2}, Facing::inward);
    add_sphere(mesh, "ball", {0.6, 0.6, 0.6}, 0.3, 3, Facing::outward);
    return Scene(dressed(mesh, {{"", grey(0.9, 0.1)}, {"ball", grey(0.7, 0.3)}}), {.max_edge = 0.7});
}

void expect_uniform(Radiosity& radiosity) {
    for (const LitPatch& patch : radiosity.patches()) ASSERT_NEAR(patch.radiosity[1], 1, 0.02);
}

class Live : public testing::TestWithParam<EngineKind> {
protected:
    static EngineOptions on_engine() { return {.engine = GetParam()}; }
};

TEST_P(Live, ABrightFurnaceFillsFromDarknessAndStaysAsItIs) {
    Radiosity radiosity(glowing_room(), coarse, on_engine());
    EXPECT_EQ(settle(radiosity, 4000).report.engine, GetParam() == EngineKind::ray ? "ray" : "embree");
    expect_uniform(radiosity);
    radiosity.set_transform("ball", {0, -1.5, 0, 2.2, 1, 0, 0, 0.5, 0, 0, 1, 0.7, 0, 0, 0, 1});
    EXPECT_LT(radiosity.step(0).rays, 200);
    expect_uniform(radiosity);
}

TEST_P(Live, StartsFromTheSolvedLight) {
    Radiosity radiosity(glowing_room(), coarse, on_engine());
    std::ignore = radiosity.solve();
    EXPECT_GT(radiosity.step(0).rays, 768);
    expect_uniform(radiosity);
}

// The block stands on the floor, where its underside shares the floor's triangles.
TEST_P(Live, FollowsObjectsLightsAndMaterialsToTheStillSolution) {
    const auto yard = [](double block_x, double lamp_z) {
        Mesh mesh;
        add_level(mesh, "floor", {0, 3}, {0, 2}, 0, Looks::up);
        add_upright(mesh, "wall", {0, 3}, {0, 2});
        add_box(mesh, "block", {block_x, 0.5, 0}, {0.6, 0.6, 0.8}, Facing::outward);
        add_level(mesh, "lamp", {1, 1.3}, {1.2, 1.5}, lamp_z, Looks::down);
        add_level(mesh, "roof", {0, 3}, {0, 2}, 2, Looks::down);
        return Scene(dressed(mesh, {{"", grey(0.6)}, {"lamp", grey(0, 30)}}), {.max_edge = 0.25});
    };
    const Scene scene = yard(0.3, 1.9);
    Radiosity radiosity(scene, coarse, on_engine());
    std::ignore = radiosity.solve();
    radiosity.set_transform("block*", shifted_by(0.7, 0, 0));
    std::ignore = radiosity.step(0);
    radiosity.set_transform("block*", shifted_by(1.4, 0, 0));
    radiosity.set_transform("lamp", shifted_by(0, 0, -0.6));
    Lighting& lighting = radiosity.lighting();
    add_daylight(lighting, scene, {20, 30});
    lighting.materials[1].reflectance = {0.9, 0.2, 0.1};
    for (int i = 0; i < 6; ++i)
        lighting.lights.push_back({.intensity = {0, 0, 0.02 * i}, .position = {0.5 * i, 1.5, 1}});
    lighting.lights.push_back({Light::Kind::spot, {0, 2, 0}, {1, 1.8, 1}, {0, -1, 0}, 10, 30, 4});
    EXPECT_FALSE(settle(radiosity, 1000).has_new_patches);

    RadiosityOptions fresh = coarse;
    fresh.lighting = lighting;
    const Solution known = Radiosity(yard(1.7, 1.3), fresh, {.engine = EngineKind::embree}).solve();
    expect_alike(radiosity.solution(), known, 0.015);
    const RenderOptions view{40, 30, Camera{{1.5, 5, 1}, {1.5, 0, 1}}};
    const Image found = render(radiosity.solution(), view);
    const Image wanted = render(known, view);
    double difference = 0;
    for (std::size_t i = 0; i < found.pixels.size(); ++i)
        difference += std::abs(found.pixels[i] - wanted.pixels[i]);
    EXPECT_LT(difference, 0.02 * std::accumulate(wanted.pixels.begin(), wanted.pixels.end(), 0.0));
    expect_alike(radiosity.solve(), known, 0.005);
}

TEST_P(Live, WhatARugCoveredGetsPatchesAndWhatIsHiddenCastsNoShadow) {
    Mesh mesh;
    add_level(mesh, "floor", {0, 4}, {0, 1}, 0, Looks::up);
    add_level(mesh, "rug", {0.5, 1.5}, {0.2, 0.8}, 0, Looks::up);
    add_level(mesh, "roof", {-9, 9}, {-9, 9}, 0.1, Looks::down);
    const Scene scene(dressed(mesh, {{"", grey(0.5)}, {"roof", grey(0)}}), {.max_edge = 1});
    RadiosityOptions options = coarse;
    options.lighting = under_white_sky(scene);
    Radiosity radiosity(scene, options, on_engine());
    radiosity.set_visible("roof", false);
    radiosity.set_transform("rug", shifted_by(30, 0, 0));
    const LiveStep step = settle(radiosity, 1500);
    EXPECT_TRUE(step.has_new_patches);
    ASSERT_EQ(step.report.fallbacks.size(), 1U);
    const Solution solution = radiosity.solution();
    EXPECT_NEAR(solution.refined_scene().surfaces(GroupBy::object).at(0).area, 4, 1e-9);
    EXPECT_NEAR(solution.radiosities(GroupBy::object).values[0][0], 0.5, 0.005);

    // Laid on the floor again, it is on top.
    radiosity.set_transform("rug", shifted_by(2, 0, 0));
    EXPECT_FALSE(settle(radiosity, 1500).has_new_patches);
    EXPECT_NEAR(radiosity.solution().radiosities(GroupBy::object).values[1][0], 0.5, 0.005);
    radiosity.set_visible("roof", true);
    settle(radiosity, 1500);
    EXPECT_LT(radiosity.solution().radiosities(GroupBy::object).values[0][0], 0.005);
}

// A lamp shines through a grille and a pane, and a mirror takes its light behind a screen.
TEST_P(Live, AMaskAPaneAndAMirrorAgreeWithAPathTracerAndSoDoesTheStillSolution) {
    Mesh mesh = unit_cube();
    add_level(mesh, "lamp", {0.1, 0.35}, {0.4, 0.7}, 0.95, Looks::down);
    add_level(mesh, "grille", {0.05, 0.5}, {0.1, 0.55}, 0.7, Looks::up);
    add_level(mesh, "pane", {0.02, 0.6}, {0.3, 0.98}, 0.45, Looks::up);
    add_upright(mesh, "mirror", {0.1, 0.9}, {0.2, 0.9});
    for (std::size_t i = mesh.corners.size() - 4; i < mesh.corners.size(); ++i)
        mesh.positions[mesh.corners[i]][1] = 0.01;
    add_face(mesh, "screen", {{0.65, 0.4, 0}, {0.65, 1, 0}, {0.65, 1, 1}, {0.65, 0.4, 1}});
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face)
        mesh.uvs.insert(mesh.uvs.end(), {{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    const Material grille{.two_sided = true, .opacity_map = [](const Uv& uv) {
                              return glm::fract(3 * uv[0]) < 0.5 ? 1.0 : 0.0;
                          }};
    mesh = dressed(mesh, {{"", {.reflectance = {0.6, 0.45, 0.3}}},
                          {"lamp", grey(0, 40)},
                          {"grille", grille},
                          {"pane", {.transmittance = {0.9183, 0.9183, 0.9183}, .is_glass = true}},
                          {"mirror", {.reflectance = {}, .specular = {0.9, 0.9, 0.9}}},
                          {"screen", {.two_sided = true}}});
    Radiosity radiosity(Scene(mesh, {.max_edge = 0.1}), coarse, on_engine());
    settle(radiosity, 600);
    const std::array solutions{radiosity.solution(), radiosity.solve()};

    const PathTracer tracer(mesh);
    // The walls but the one behind the mirror, and the dark side of the screen.
    constexpr int paths = 50'000;
    for (const std::size_t face : {0, 1, 3, 4, 5, 10}) {
        const auto corner = [&](std::size_t i) { return to_vec(mesh.positions[mesh.corners[4 * face + i]]); };
        const Vec u = corner(1) - corner(0);
        const Vec v = corner(3) - corner(0);
        std::mt19937_64 random(face);
        Vec known(0);
        for (int i = 0; i < paths; ++i)
            known +=
                tracer.irradiance(corner(0) + (i + 0.5) / paths * u + glm::fract(i * std::numbers::phi) * v,
                                  glm::normalize(glm::cross(u, v)), random);
        known *= to_vec(mesh.materials[mesh.face_materials[face]].reflectance) / static_cast<double>(paths);
        for (std::size_t i = 0; i < solutions.size(); ++i) {
            const double error =
                glm::distance(to_vec(light_of(solutions[i], mesh.objects[mesh.face_objects[face]])), known) /
                glm::length(known);
            RecordProperty(fmt::format("{}_{}", i == 0 ? "live" : "still", face), std::to_string(error));
            EXPECT_LT(error, 0.03) << "face " << face << ", solution " << i;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Live, testing::Values(EngineKind::ray, EngineKind::embree), OnEveryEngine::name);

TEST(LiveFaults, ALostLaunchOrADeadQueueChangesNothing) {
    for (const layer::Fault& fault :
         {layer::Fault{.kind = "halve_launch", .kernel = "look_around", .after = 9, .times = 1},
          {.kind = "drop_launch", .kernel = "blend_sites", .after = 9, .times = 1},
          {.kind = "kill_queue", .kernel = "look_around", .after = 9, .times = 1}}) {
        SCOPED_TRACE(fault.kind);
        Radiosity radiosity(glowing_room(), {.refinement = 0, .resolution = 4}, {.engine = EngineKind::ray});
        layer::control().fault = fault;
        const Report report = settle(radiosity, 4000).report;
        ASSERT_EQ(report.fallbacks.size(), 1U);
        EXPECT_NE(report.fallbacks[0].find("done again"), std::string::npos) << report.fallbacks[0];
        expect_uniform(radiosity);
    }
}

TEST(LiveFaults, WrongCodeIsFoundByTheSelfTest) {
    layer::control().poses_as_gpu = true;
    const layer::Fault wrong{
        .kind = "edit_code", .old_code = "weight * XYZ(world->sent", .new_code = "0.5f * XYZ(world->sent"};
    layer::control().fault = wrong;
    Radiosity named(glowing_room(), coarse, {.engine = EngineKind::ray});
    expect_error(ErrorCode::path_failed, {"self-test"}, [&] { named.step(0); });
    Radiosity radiosity(glowing_room(), coarse);
    const Report report = settle(radiosity, 4000).report;
    EXPECT_EQ(report.engine, "embree");
    EXPECT_NE(report.fallbacks.at(0).find("self-test"), std::string::npos);
    expect_uniform(radiosity);
}

TEST(LiveFaults, WrongCodeIsFoundOnceRaysMeetSomething) {
    layer::control().fault = {
        .kind = "edit_code", .old_code = "{hit.id, as_uint", .new_code = "{NOTHING, as_uint"};
    Mesh mesh;
    add_level(mesh, "floor", {0, 4}, {0, 1}, 0, Looks::up);
    add_level(mesh, "roof", {0, 4}, {0, 1}, 0.1, Looks::down);
    const Scene scene(dressed(mesh, {{"", grey(0.5)}}), {.max_edge = 0.5});
    RadiosityOptions options = coarse;
    options.lighting = under_white_sky(scene);
    Radiosity radiosity(scene, options, {.engine = EngineKind::ray});
    radiosity.set_visible("roof", false);
    settle(radiosity, 16);
    radiosity.set_visible("roof", true);
    expect_error(ErrorCode::path_failed, {"self-test"}, [&] { radiosity.step(0); });
}

class LightToOpenGl : public testing::TestWithParam<Transport> {};

TEST_P(LightToOpenGl, ArrivesEvenIfTheTransportDropsIt) {
    if (const auto reason = obstacle(GetParam())) GTEST_SKIP() << *reason;
    provide(GetParam());
    const auto context = GetParam() == Transport::gl_sharing && !gl_is_software() ? gl::make_glfw_context()
                                                                                  : gl::make_egl_context();
    const gl::Scope scope(*context);
    const EngineOptions options{.transport = GetParam(), .reduce = Reduce::opencl};
    LightDisplay display(options);
    Radiosity radiosity(glowing_room(), coarse, {.engine = EngineKind::ray});
    display.attach(radiosity);
    const auto expect_arrival = [&] {
        radiosity.step(0);
        display.show(radiosity);
        const std::vector<LitPatch> patches = radiosity.patches();
        std::vector<std::array<float, 16>> arrived(patches.size());
        // The host may not be able to read imported memory.
        const auto bytes = static_cast<GLsizeiptr>(std::span(arrived).size_bytes());
        const gl::Buffer copy = gl::make_buffer(bytes, nullptr, GL_CLIENT_STORAGE_BIT);
        glCopyNamedBufferSubData(display.buffer(), copy.name(), 0, 0, bytes);
        glGetNamedBufferSubData(copy.name(), 0, bytes, arrived.data());
        EXPECT_GT(arrived[0][0], 0);
        EXPECT_NEAR(0.1 + 0.9 * (arrived[0][0] + arrived[0][4]), patches[0].radiosity[0], 1e-6);
        EXPECT_NEAR(0.3 + 0.7 * (arrived.back()[2] + arrived.back()[6]), patches.back().radiosity[2], 1e-6);
    };
    expect_arrival();
    expect_arrival();
    EXPECT_EQ(display.transport(), name_of(GetParam()));
    EXPECT_EQ(display.fallbacks(), std::vector<std::string>());
    if (GetParam() == Transport::host || !gl_is_software()) return;
    layer::control().fault = {.kind = "skip_release"};
    expect_arrival();
    expect_arrival();
    EXPECT_EQ(display.transport(), "host");
    EXPECT_EQ(display.fallbacks().size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(, LightToOpenGl,
                         testing::Values(Transport::gl_sharing, Transport::external_memory, Transport::host));

}  // namespace
}  // namespace nusselt::test
