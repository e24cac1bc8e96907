// The shapes are large enough to take the paths that keep preparing near linear.
#include "base/thread_limit.hpp"
#include "geometry/repair.hpp"
#include "measures.hpp"

#include <numbers>
#include <random>

namespace nusselt::test {
namespace {

double polygon_perimeter(int corners) {
    return 2 * corners * std::sin(std::numbers::pi / corners);
}

void expect_sheet(const Mesh& mesh, double area, double perimeter) {
    for (const Mesh& placed : {mesh, transformed(mesh, rotated)}) {
        const Geometry geometry = build_scene(placed, {}).geometry;
        EXPECT_NEAR(total_area(geometry), area, 1e-8 * area);
        EXPECT_NEAR(open_length(geometry), perimeter, 1e-8 * perimeter);
    }
}

TEST(AwkwardShapes, KeepTheirAreaAndHaveNoCracks) {
    expect_sheet(scenes::disc(3000), polygon_area(3000), polygon_perimeter(3000));
    expect_sheet(scenes::fan(3000), polygon_area(3000), polygon_perimeter(3000));
    expect_sheet(scenes::strips(2000), 1, 4);
    expect_sheet(scenes::rugs(900), 60 * 60, 4 * 60);
    // Each of the 500 teeth has two long sides.
    expect_sheet(scenes::comb(2004), 0.6, 2.2 + 2 * 500);
    expect_sheet(scenes::shelves(400), 400 * 20, 400 * 24);
}

TEST(AwkwardShapes, AFloorLosesWhatItsRugsCover) {
    for (const bool is_beneath : {false, true}) {
        const Scene scene(
            transformed(scenes::rugs(900), rotated),
            {.two_sided = is_beneath ? std::vector<std::string>{"rugs"} : std::vector<std::string>{}});
        const std::vector<Surface> faces = scene.surfaces();
        EXPECT_NEAR(faces[0].area, 60 * 60 - 900, 1e-6);
        for (std::size_t i = 1; i < faces.size(); ++i) ASSERT_NEAR(faces[i].area, 1, 1e-8) << faces[i].name;
    }
}

TEST(AwkwardShapes, RugsThatFaceTheFloorTakeNothingFromIt) {
    const Geometry geometry =
        build_scene(transformed(scenes::rugs(900), rotated), {.flip = {"rugs"}}).geometry;
    EXPECT_NEAR(geometry.patches[0].area, 60 * 60, 1e-6);
    EXPECT_NEAR(total_area(geometry), 60 * 60 + 900, 1e-6);
}

TEST(AwkwardShapes, AFanCoversThePolygonBelowIt) {
    Mesh mesh = scenes::fan(2000);
    add_level(mesh, "table", {-2, 2}, {-2, 2}, 0, Looks::up);
    const Geometry geometry = build_scene(transformed(mesh, rotated), {}).geometry;
    EXPECT_NEAR(geometry.patches.back().area, 16 - polygon_area(2000), 1e-6);
    EXPECT_NEAR(open_length(geometry), 16, 1e-6);
}

TEST(AwkwardShapes, BoardsMayLieOnAFloorAtASlant) {
    Mesh mesh = scenes::strips(1000);
    // Every other one is lifted off.
    for (std::size_t v = 0; v < mesh.positions.size(); ++v) mesh.positions[v][2] = v / 4 % 2 == 0 ? 0 : 1;
    add_level(mesh, "floor", {-2, 2}, {-2, 2}, 0, Looks::up);
    const Geometry geometry = build_scene(mesh, {}).geometry;
    EXPECT_NEAR(geometry.patches.back().area, 15.5, 1e-6);
    EXPECT_NEAR(open_length(geometry), 16 + 500 * 2.002, 1e-6);
}

TEST(AwkwardShapes, APlateMayHaveManyHoles) {
    Mesh mesh = scenes::rugs(400);
    for (auto corner = mesh.corners.begin() + 4; corner != mesh.corners.end(); corner += 4)
        mesh.holes.push_back({0, {corner, corner + 4}});
    mesh.corners.resize(4);
    mesh.face_sizes.resize(1);
    mesh.face_objects.resize(1);
    expect_sheet(mesh, 40 * 40 - 400, 4 * 40 + 4 * 400);
}

TEST(Overlaps, AreThoseThatComparingEveryPairFinds) {
    Mesh mesh = scenes::fan(700);
    for (const auto& [corners, height] : {std::pair{500, 0.0}, {300, 1e-3}}) {
        const Mesh other = scenes::fan(corners);
        for (std::size_t i = 0; i < other.positions.size(); i += 3) {
            const auto lifted = [&, z = height](std::size_t v) {
                return Vec3{other.positions[v][0], other.positions[v][1], z};
            };
            add_face(mesh, "other", {lifted(i), lifted(i + 1), lifted(i + 2)});
        }
    }
    std::mt19937 random(7);
    std::uniform_real_distribution place(-1.0, 1.0);
    for (int i = 0; i < 300; ++i) {
        const double x = place(random);
        const double y = place(random);
        add_face(mesh, "crumb", {{x, y, 0}, {x + 0.03, y, 0}, {x, y + 0.03, 0}});
    }
    for (const Mesh& placed : {mesh, transformed(mesh, rotated)}) {
        const Geometry geometry =
            cut_faces(placed, std::vector<FaceRole>(mesh.face_sizes.size()), {}).geometry;
        const TriangleMesh& all = geometry.mesh;
        std::vector<TrianglePair> expected;
        for (std::uint32_t a = 0; a < all.triangles.size(); ++a) {
            for (std::uint32_t b = 0; b < all.triangles.size(); ++b) {
                if (a != b &&
                    coincide(all.points(all.triangles[a]), all.points(all.triangles[b]), geometry.tolerance))
                    expected.emplace_back(a, b);
            }
        }
        EXPECT_GT(expected.size(), 2 * 700U);
        EXPECT_EQ(find_overlaps(all, BoxTree::of_triangles(all), geometry.tolerance), expected);
    }
}

// Everything in a scene, as numbers.
std::vector<double> contents_of(const Geometry& geometry) {
    std::vector<double> numbers;
    const auto add = [&](const auto& items) { numbers.insert(numbers.end(), items.begin(), items.end()); };
    for (const Vec& vertex : geometry.mesh.vertices) add(to_array(vertex));
    for (const auto& [c, front, back] : geometry.mesh.triangles)
        add(std::array{c[0], c[1], c[2], front, back});
    for (const Patch& patch : geometry.patches) add(std::array<double, 2>{patch.area, 1.0 * patch.face});
    for (const Quad& cell : geometry.cells) add(cell);
    add(geometry.tree.order());
    return numbers;
}

TEST(Preparing, GivesTheSameBitsOnAnyNumberOfThreads) {
    Mesh crowded = scenes::fan(3000);
    add_level(crowded, "table", {-2, 2}, {-2, 2}, 0, Looks::up);
    const std::vector<std::pair<Mesh, SceneOptions>> cases{{scenes::district(5), {.two_sided = {"ground"}}},
                                                           {scenes::rugs(900), {.max_edge = 0.7}},
                                                           {scenes::rugs(900), {.patch_size = 0.7}},
                                                           {crowded, {}}};
    for (const auto& one : cases) {
        const auto prepare = [&](int threads) {
            const ThreadLimit limit(threads);
            const SceneData scene = build_scene(transformed(one.first, rotated), one.second);
            return std::tuple(contents_of(scene.geometry), scene.warnings, scene.open_edges);
        };
        EXPECT_TRUE(prepare(1) == prepare(5)) << one.first.objects[0];
    }
}

}  // namespace
}  // namespace nusselt::test
