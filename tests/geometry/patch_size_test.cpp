#include "geometry/convex_polygon.hpp"
#include "measures.hpp"

#include <random>

namespace nusselt::test {
namespace {

// No two points of a square lie further apart than its diagonal.
void expect_patches_within(const Geometry& geometry, double size) {
    std::vector<std::vector<Vec>> points(geometry.patches.size());
    for (const Triangle& triangle : geometry.mesh.triangles) {
        for (const Vec& point : geometry.mesh.points(triangle)) points[triangle.front].push_back(point);
    }
    double diameter = 0;
    for (const std::vector<Vec>& own : points) {
        for (const Vec& a : own) {
            for (const Vec& b : own) diameter = std::max(diameter, glm::distance(a, b));
        }
    }
    EXPECT_LE(diameter, std::numbers::sqrt2 * size * 1.00001);
}

TEST(PatchSize, FollowsADiscAndNotItsSlivers) {
    const Geometry geometry =
        build_scene(transformed(scenes::disc(128), rotated), {.patch_size = 0.05}).geometry;
    // Squares that touch the disc lie within a diagonal of it.
    const double squares = std::numbers::pi / (0.05 * 0.05);
    EXPECT_GT(geometry.patches.size(), squares);
    EXPECT_LT(geometry.patches.size(), squares * std::pow(1 + 0.05 * std::numbers::sqrt2, 2));
    EXPECT_NEAR(total_area(geometry), polygon_area(128), 1e-9);
    EXPECT_NEAR(open_length(geometry), 256 * std::sin(std::numbers::pi / 128), 1e-9);
    expect_patches_within(geometry, 0.05);
}

TEST(PatchSize, CutsFacesOnAGridIntoWholeSquares) {
    Mesh mesh;
    add_level(mesh, "plank", unit, {0, 0.3}, 0, Looks::up);
    add_face(mesh, "ell", {{1, 0.5, 1}, {0.5, 0.5, 1}, {0.5, 1, 1}, {0, 1, 1}, {0, 0, 1}, {1, 0, 1}});
    add_level(mesh, "frame", unit, unit, 2, Looks::down);
    mesh.positions.insert(mesh.positions.end(), {{0.2, 0.2, 2}, {0.6, 0.2, 2}, {0.6, 0.7, 2}, {0.2, 0.7, 2}});
    mesh.holes = {{2, {14, 15, 16, 17}}};
    const auto patches = Scene(transformed(mesh, rotated), {.patch_size = 0.1}).surfaces(GroupBy::patch);
    ASSERT_EQ(patches.size(), 30U + 75U + 80U);
    EXPECT_EQ(patches[30].name, "ell#1");
    for (const Surface& patch : patches) {
        EXPECT_NEAR(patch.area, 0.01, 1e-12) << patch.name;
        const Vec normal = to_vec(rotated({0, 0, patch.name.starts_with("frame") ? -1.0 : 1.0})) -
                           to_vec(rotated({0, 0, 0}));
        EXPECT_NEAR(glm::dot(to_vec(patch.normal), normal), 1, 1e-9) << patch.name;
    }
}

TEST(PatchSize, KeepsTheAreaAndOutlineOfAnyStar) {
    std::mt19937 random(11);
    std::uniform_real_distribution radius(0.2, 1.0);
    for (int corners = 3; corners < 60; ++corners) {
        std::vector<Vec3> outline;
        for (int i = 0; i < corners; ++i) {
            const double angle = 2 * std::numbers::pi * i / corners;
            const double r = radius(random);
            outline.push_back({r * std::cos(angle), r * std::sin(angle), 0});
        }
        double area = 0;
        double perimeter = 0;
        for (int i = 0; i < corners; ++i) {
            const Vec from = to_vec(outline[i]);
            const Vec to = to_vec(outline[(i + 1) % corners]);
            area += glm::cross(from, to).z / 2;
            perimeter += glm::distance(from, to);
        }
        Mesh mesh;
        add_face(mesh, "star", outline);
        const Geometry geometry = build_scene(transformed(mesh, rotated), {.patch_size = 0.13}).geometry;
        SCOPED_TRACE(corners);
        EXPECT_NEAR(total_area(geometry), area, 1e-6);
        EXPECT_NEAR(open_length(geometry), perimeter, 1e-3);
        expect_patches_within(geometry, 0.13);
    }
}

TEST(PatchSize, FoldsAWarpedFaceAsItFoldsUncut) {
    Mesh mesh;
    add_face(mesh, "saddle", {{0, 0, 0}, {1, 0, 0.2}, {1, 1, 0}, {0, 1, 0.2}});
    const Geometry geometry = build_scene(mesh, {.patch_size = 0.15}).geometry;
    EXPECT_EQ(geometry.patches.size(), 49U);
    EXPECT_NEAR(total_area(geometry), std::sqrt(1 + 2 * 0.2 * 0.2), 1e-9);
}

TEST(PatchSize, CutsASteepFoldOnAGridOfItsOwn) {
    Mesh mesh;
    add_face(mesh, "flap", {{0, 0, 0}, {3, -3, 0}, {1, 0, 0}, {0.5, 0.001, 1}});
    const Geometry geometry = build_scene(mesh, {.patch_size = 0.1}).geometry;
    EXPECT_NEAR(total_area(geometry), 1.5 + std::hypot(1, 0.001) / 2, 1e-6);
    expect_patches_within(geometry, 0.11);
}

TEST(PatchSize, LeavesAClosedRoomClosed) {
    Mesh mesh;
    add_box(mesh, "room", {0, 0, 0}, {1, 2, 3}, Facing::inward);
    add_face(mesh, "rug", {{0, 0.3, 0}, {0.9, 0.1, 0}, {0.4, 1.7, 0}});
    add_sphere(mesh, "ball", {0.5, 1, 1.5}, 0.4, 4, Facing::outward);
    EXPECT_EQ(open_length(build_scene(transformed(mesh, rotated), {.patch_size = 0.11}).geometry), 0);
}

TEST(PatchSize, GivesTheFactorsOfTheWholeFaces) {
    Mesh mesh;
    add_face(mesh, "floor", {{1, 0.4, 0}, {0.3, 0.6, 0}, {0.5, 1, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}});
    add_face(mesh, "floor", {{1, 0.4, 0}, {1, 1, 0}, {0.5, 1, 0}, {0.3, 0.6, 0}});
    add_level(mesh, "ceiling", unit, unit, 1, Looks::down);
    const FormFactors factors = Engine({.engine = EngineKind::embree})
                                    .form_factors(Scene(mesh, {.patch_size = 0.15}),
                                                  {.by = GroupBy::object, .resolution = 32, .samples = 4});
    EXPECT_NEAR(factors.matrix.at(0, 1), opposite, 5e-4);
    EXPECT_NEAR(factors.matrix.at(1, 0), opposite, 5e-4);
}

TEST(PatchSize, IsRefusedIfItMakesNoSense) {
    const auto refuses = [](const std::string& piece, const Mesh& mesh, const SceneOptions& options) {
        expect_error(ErrorCode::bad_input, {piece}, [&] { const Scene scene(mesh, options); });
    };
    refuses("above zero", unit_cube(), {.patch_size = 0});
    refuses("above zero", unit_cube(), {.patch_size = std::nan("")});
    refuses("not both", unit_cube(), {.max_edge = 1, .patch_size = 1});
    for (const double size : {1e-9, 1e-300}) {
        refuses("patches", unit_cube(), {.patch_size = size});
        refuses("patches", scenes::disc(16), {.patch_size = size});
    }
}

TEST(SolversCut, FollowsADiscAndNotItsSlivers) {
    const Geometry geometry = build_scene(transformed(scenes::disc(128), rotated), {}).geometry;
    const std::vector<ConvexPolygon> polygons = polygons_of(geometry, 0.05);
    double area = 0;
    for (const ConvexPolygon& polygon : polygons) area += polygon.area();
    EXPECT_NEAR(area, polygon_area(128), 1e-9);
    EXPECT_LT(polygons.size(), std::numbers::pi * std::pow(1 / 0.05 + std::numbers::sqrt2, 2));
}

}  // namespace
}  // namespace nusselt::test
