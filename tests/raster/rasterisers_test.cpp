// The rasteriser in compute shaders. The test `compute_rasteriser` runs those of the engine on it too.
#include "support/gl_controls.hpp"
#include "support/paths.hpp"

#include "base/random.hpp"
#include "scene/scene_data.hpp"

namespace nusselt::test {
namespace {

Vec random_point(RowRandom& random) {
    return 2.0 * Vec{random.uniform(), random.uniform(), random.uniform()} - 1.0;
}

// From far less than a pixel to far more than a hemicube, and passing through each other.
SceneData triangles_of_all_sizes() {
    RowRandom random(1, 0);
    Mesh mesh;
    for (int i = 0; i < 700; ++i) {
        const Vec middle = random_point(random);
        const double size = i < 4 ? 5 : 0.5 * std::pow(0.02, random.uniform());
        std::vector<Vec3> corners(3);
        for (Vec3& corner : corners) corner = to_array(middle + size * random_point(random));
        add_face(mesh, "all", corners);
    }
    return build_scene(mesh, {});
}

// The top of the hemicube, then four sides from the tangent onward.
Vec ray_through(const View& view, int side, int pixel) {
    const int half = side / 2;
    const int face = std::max(pixel / side / half - 1, 0);
    const int row = pixel / side - (face + 1) * half;
    const double x = (pixel % side - half + 0.5) / half;
    const double y = (row + 0.5) / half;
    const Vec bitangent = glm::cross(view.normal, view.tangent);
    if (face == 0) return x * view.tangent + y * bitangent + view.normal;
    const Vec forward = std::array{view.tangent, bitangent, -view.tangent, -bitangent}[face - 1];
    return forward + x * glm::cross(view.normal, forward) + y * view.normal;
}

// By Cramer's rule on every triangle, in double precision.
std::uint32_t id_along(const TriangleMesh& mesh, std::span<const SideIds> ids, const Vec& eye,
                       const Vec& ray) {
    std::uint32_t id = ~0U;
    double nearest = 1e300;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const auto [a, b, c] = mesh.points(mesh.triangles[i]);
        const Vec normal = glm::cross(b - a, c - a);
        const double approach = glm::dot(ray, normal);
        const double distance = glm::dot(a - eye, normal) / approach;
        const double u = glm::dot(ray, glm::cross(eye - a, c - a)) / approach;
        const double v = glm::dot(ray, glm::cross(b - a, eye - a)) / approach;
        if (distance <= 0 || distance >= nearest || u < 0 || v < 0 || u + v > 1) continue;
        nearest = distance;
        id = approach < 0 ? ids[i].front : ids[i].back;
    }
    return id;
}

class ComputeRasteriser : public testing::TestWithParam<std::tuple<IdEncoding, gl::Atomics>> {
protected:
    // Draws the views twice, so that the second batch finds what the first has left.
    [[nodiscard]] std::vector<std::uint32_t> draw(const Geometry& geometry, std::span<const SideIds> ids,
                                                  std::span<const View> views) const {
        const auto [encoding, atomics] = GetParam();
        const gl::IdImages images({side, 3 * side, static_cast<int>(views.size())}, encoding);
        const auto shaders = gl::link_compute_shaders(*context_, encoding, atomics);
        const gl::SceneBuffers scene(geometry, [&](std::size_t triangle) { return ids[triangle]; });
        const auto rasteriser = shaders->make_rasteriser(images, ids.size());
        rasteriser->draw(scene, std::vector(views.rbegin(), views.rend()), 1, nullptr);
        rasteriser->draw(scene, views, first_stamp, nullptr);
        std::vector<std::uint32_t> pixels(stride * views.size());
        images.read(views.size(), pixels);
        return pixels;
    }

    static std::vector<SideIds> distinct_ids(const Geometry& geometry) {
        std::vector<SideIds> ids(geometry.mesh.triangles.size());
        for (std::uint32_t i = 0; i < ids.size(); ++i) ids[i] = {2 * i, 2 * i + 1};
        return ids;
    }

    static constexpr int side = 38;
    static constexpr int pixel_count = 3 * side * side;
    static constexpr std::size_t stride = pixel_count + side;
    static constexpr std::uint32_t first_stamp = 1000;

private:
    std::shared_ptr<gl::Context> context_ = gl::make_egl_context();
    gl::Scope scope_{*context_};
};

TEST_P(ComputeRasteriser, ShowsWhatARayThroughEachPixelHits) {
    const SceneData scene = triangles_of_all_sizes();
    const std::vector<SideIds> ids = distinct_ids(scene.geometry);
    RowRandom random(2, 0);
    std::vector<View> views;
    // The last is outside the grid of vertices.
    for (const double distance : {0.1, 0.5, 1.0, 2.0, 12.0}) {
        const Vec normal = glm::normalize(random_point(random));
        views.push_back({-distance * normal, normal, tangent_of(normal, random.uniform()), 0});
    }
    const std::vector<std::uint32_t> pixels = draw(scene.geometry, ids, views);
    int wrong = 0;
    for (std::size_t i = 0; i < views.size(); ++i) {
        EXPECT_EQ(pixels[i * stride + pixel_count], first_stamp + i);
        for (int pixel = 0; pixel < pixel_count; ++pixel) {
            const Vec ray = ray_through(views[i], side, pixel);
            if (pixels[i * stride + pixel] != id_along(scene.geometry.mesh, ids, views[i].eye, ray)) ++wrong;
        }
    }
    // A ray may pass within rounding of an edge.
    EXPECT_LE(wrong, 2);
}

// Every ray of the top face meets a corner of the ceiling's cells.
TEST_P(ComputeRasteriser, NoPixelFallsThroughAnEdgeOrACorner) {
    Mesh mesh;
    add_box(mesh, "box", {-1, -1, -1}, {2, 2, 2}, Facing::inward, 2 * side);
    const SceneData scene = build_scene(transformed(mesh, rotated), {});
    const std::vector<SideIds> ids(scene.geometry.mesh.triangles.size(), {0, 1});
    const auto turned = [](const Vec3& p) { return to_vec(rotated(p)); };
    const std::array views{View{Vec(0), turned({0, 0, 1}), turned({1, 0, 0}), 0}};
    const std::vector<std::uint32_t> pixels = draw(scene.geometry, ids, views);
    EXPECT_EQ(std::count(pixels.begin(), pixels.begin() + pixel_count, 0), pixel_count);
}

// The eye is nearer to the plane than a float can tell from the corners.
TEST_P(ComputeRasteriser, KnowsTheSideOfAVastFaceThatAllButTouchesTheEye) {
    Mesh mesh;
    add_level(mesh, "ground", {-1, 1}, {-1, 1}, 0, Looks::up);
    const SceneData scene = build_scene(transformed(mesh, rotated), {});
    const std::vector<SideIds> ids(scene.geometry.mesh.triangles.size(), {0, 1});
    const Vec up = to_vec(rotated({0, 0, 1}));
    RowRandom random(3, 0);
    std::vector<View> views;
    for (int i = 0; i < 16; ++i) {
        const Vec place =
            to_vec(rotated({random.uniform() - 0.5, random.uniform() - 0.5, i % 2 == 0 ? 1e-8 : -1e-8}));
        views.push_back({place, i % 2 == 0 ? -up : up, tangent_of(up, i), 0});
    }
    const std::vector<std::uint32_t> pixels = draw(scene.geometry, ids, views);
    for (std::size_t i = 0; i < views.size(); ++i) {
        const auto image = std::span(pixels).subspan(i * stride, pixel_count);
        EXPECT_EQ(std::count(image.begin(), image.end(), i % 2), pixel_count) << i;
    }
}

INSTANTIATE_TEST_SUITE_P(, ComputeRasteriser,
                         testing::Values(std::tuple(IdEncoding::r32ui, gl::Atomics::widest),
                                         std::tuple(IdEncoding::rgba8, gl::Atomics::of_32_bits)));

TEST(ComputeRasteriserFaults, AnyDroppedDispatchIsDoneAgain) {
    const PreferredRasteriser preferred(gl::RasteriserKind::compute);
    const Scene scene(scenes::benchmark_room(3), {.flip = {"wall*"}});
    const FactorOptions options{.rows = {.step = 27}, .resolution = 16, .samples = 2};
    Engine engine({.reduce = Reduce::openmp, .memory_budget = 100'000});
    const auto clean = engine.sky_factors(scene, options);
    ASSERT_EQ(clean.report.rasteriser, "compute");
    // A batch has two or three.
    for (const int number : {4, 5, 6}) {
        const DroppedCall<glDispatchCompute> dropped(number);
        const auto result = engine.sky_factors(scene, options);
        EXPECT_EQ(result.matrix.values, clean.matrix.values);
        ASSERT_EQ(result.report.fallbacks.size(), clean.report.fallbacks.size() + 1) << number;
        EXPECT_NE(testing::PrintToString(result.report.fallbacks).find("stale"), std::string::npos);
    }
}

TEST(RasteriserChoice, TheReportSaysWhichRan) {
    const Scene scene(scenes::benchmark_room(1));
    const auto name_with = [&](const EngineOptions& options) {
        return Engine(options).form_factors(scene, {.resolution = 4, .samples = 1}).report.rasteriser;
    };
    EXPECT_EQ(name_with({.engine = EngineKind::embree}), "none");
    for (const auto& [kind, name] :
         {std::pair(gl::RasteriserKind::compute, "compute"), {gl::RasteriserKind::pipeline, "pipeline"}}) {
        const PreferredRasteriser preferred(kind);
        EXPECT_EQ(name_with({.reduce = Reduce::openmp}), name);
    }
}

// One edit stops the compiler. The other makes the farthest face win, which only the self-test can notice.
TEST(RasteriserChoice, BadComputeShadersGiveWayToThePipeline) {
    const PreferredRasteriser preferred(gl::RasteriserKind::compute);
    const auto context = gl::make_egl_context();  // It loads GLEW's pointers.
    Mesh cube;
    add_box(cube, "wall", {0, 0, 0}, {1, 1, 1}, Facing::inward);
    for (const auto& [replacement, cause] :
         {std::pair("max(nearness", "does not compile"), {"1.0 / max(nearness, 1e-30)", "self-test"}}) {
        const EditedShaders edited("max(nearness, 1e-30)", replacement);
        const FormFactors result =
            Engine({.reduce = Reduce::openmp}).form_factors(Scene(cube), {.resolution = 32, .samples = 64});
        EXPECT_EQ(result.report.rasteriser, "pipeline");
        EXPECT_EQ(result.report.ids, "r32ui");
        EXPECT_NE(testing::PrintToString(result.report.fallbacks).find(cause), std::string::npos) << cause;
        // Opposite faces of a cube.
        EXPECT_NEAR(result.matrix.at(0, 1), 0.199825, 2e-3);
    }
}

}  // namespace
}  // namespace nusselt::test
