#include "measures.hpp"

#include <random>

namespace nusselt::test {
namespace {

std::vector<double> areas_of(const Mesh& mesh, const SceneOptions& options = {}, GroupBy by = GroupBy::face) {
    std::vector<double> areas;
    for (const Surface& surface : Scene(mesh, options).surfaces(by))
        areas.push_back(std::round(surface.area * 1e6) / 1e6);
    return areas;
}

TEST(Faces, MayBeConcaveAndHaveHoles) {
    Mesh mesh;
    add_face(mesh, "ell", {{1, 0.5, 0}, {0.5, 0.5, 0}, {0.5, 1, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}});
    add_face(mesh, "dart", {{0, 0, 1}, {2, 0, 1}, {0.5, 0.5, 1}, {0, 2, 1}});
    add_level(mesh, "frame", {0, 3}, {0, 3}, 2, Looks::down);
    mesh.positions.insert(mesh.positions.end(), {{1, 1, 2}, {2, 1, 2}, {2, 2, 2}, {1, 2, 2}});
    mesh.holes = {{2, {14, 15, 16, 17}}};
    EXPECT_EQ(areas_of(transformed(mesh, rotated)), (std::vector{0.75, 1.0, 8.0}));
    const auto surfaces = Scene(mesh).surfaces();
    EXPECT_EQ(surfaces[0].normal, (Vec3{0, 0, 1}));
    EXPECT_EQ(surfaces[2].normal, (Vec3{0, 0, -1}));
    EXPECT_NEAR(surfaces[0].centroid[0], 5.0 / 12, 1e-12);
}

TEST(Faces, AHoleMayBeJoinedByASeam) {
    Mesh mesh;
    add_face(mesh, "wall",
             {{0, 0, 0},
              {3, 0, 0},
              {3, 3, 0},
              {0, 3, 0},
              {0, 0, 0},
              {1, 1, 0},
              {1, 2, 0},
              {2, 2, 0},
              {2, 1, 0},
              {1, 1, 0}});
    EXPECT_EQ(areas_of(mesh), std::vector{8.0});
}

TEST(CoincidentFaces, TheSmallerWinsThenTheFirst) {
    Mesh mesh;
    add_level(mesh, "floor", {0, 4}, {0, 4}, 0, Looks::up);
    add_level(mesh, "rug", {1, 3}, {1, 3}, 0, Looks::up);
    add_level(mesh, "twin", {2, 4}, {2, 4}, 0, Looks::up);
    add_level(mesh, "coin", {1.5, 2.5}, {1.5, 2.5}, 0, Looks::up);
    add_level(mesh, "under", {0, 5}, {0, 4}, 0, Looks::down);
    const std::vector expected{9.0, 3.0, 3.0, 1.0, 20.0};
    EXPECT_EQ(areas_of(mesh), expected);
    EXPECT_EQ(areas_of(transformed(mesh, rotated), {.max_edge = 0.7}), expected);
    const auto as_floats = [](const Vec3& p) {
        const Vec3 q = rotated(p);
        return Vec3{static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2])};
    };
    const auto rounded = areas_of(transformed(mesh, as_floats));
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(rounded[i], expected[i], 1e-5);
}

TEST(CoincidentFaces, AFrontBeatsABackOfItsSize) {
    Mesh mesh;
    add_level(mesh, "top", unit, unit, 0, Looks::up);
    add_level(mesh, "bottom", unit, unit, 0, Looks::down);
    EXPECT_EQ(areas_of(mesh, {.two_sided = {"*"}}), (std::vector{1.0, 1.0, 0.0, 0.0}));
}

TEST(CoincidentFaces, AWarpedTwinFoldsTheSameWay) {
    Mesh mesh;
    add_face(mesh, "first", {{0, 0, 0}, {1, 0, 0.2}, {1, 1, 0}, {0, 1, 0.2}});
    add_face(mesh, "again", {{1, 0, 0.2}, {1, 1, 0}, {0, 1, 0.2}, {0, 0, 0}});
    EXPECT_EQ(areas_of(mesh)[1], 0);
}

// Rectangles on a grid, whose exposed areas can be counted square by square.
TEST(CoincidentFaces, AgreeWithCountingSquares) {
    std::mt19937 random(3);
    const auto range = [&] {
        const auto low = static_cast<double>(random() % 8);
        return Range{low, low + 1 + static_cast<double>(random() % 5)};
    };
    for (int round = 0; round < 30; ++round) {
        Mesh mesh;
        std::map<std::array<int, 3>, std::pair<double, std::size_t>> winners;
        for (std::size_t face = 0; face < 12; ++face) {
            const Range x = range();
            const Range y = range();
            const int side = static_cast<int>(random() % 2);
            add_level(mesh, "sheet", x, y, 0, side == 0 ? Looks::up : Looks::down);
            const std::pair claim((x.high - x.low) * (y.high - y.low), face);
            for (auto i = static_cast<int>(x.low); i < x.high; ++i) {
                for (auto j = static_cast<int>(y.low); j < y.high; ++j) {
                    auto& winner = winners.try_emplace({i, j, side}, claim).first->second;
                    winner = std::min(winner, claim);
                }
            }
        }
        std::vector<double> expected(12);
        for (const auto& [square, winner] : winners) ++expected[winner.second];
        EXPECT_EQ(areas_of(transformed(mesh, rotated)), expected) << "round " << round;
    }
}

TEST(Cracks, CloseWhateverTheCuts) {
    Mesh mesh;
    add_box(mesh, "room", {0, 0, 0}, {1, 2, 3}, Facing::inward);
    add_face(mesh, "rug", {{0, 0.3, 0}, {0.9, 0.1, 0}, {0.4, 1.7, 0}});
    add_box(mesh, "crate", {0.5, 1, 0}, {0.5, 0.4, 0.7}, Facing::outward, 3);
    std::mt19937 random(5);
    std::uniform_real_distribution jitter(-1e-8, 1e-8);
    const Mesh rough = transformed(mesh, [&](const Vec3& p) {
        return rotated({p[0] + jitter(random), p[1] + jitter(random), p[2] + jitter(random)});
    });
    EXPECT_EQ(open_edges(build_scene(rough, {}).geometry).size(), 0U);
    EXPECT_EQ(open_edges(build_scene(rough, {.max_edge = 0.37}).geometry).size(), 0U);
    mesh.face_sizes.pop_back();
    mesh.face_objects.pop_back();
    mesh.corners.resize(mesh.corners.size() - 4);
    EXPECT_EQ(open_edges(build_scene(mesh, {}).geometry).size(), 4U);
}

TEST(MaxEdge, BoundsEveryEdgeAndKeepsTheArea) {
    Mesh mesh;
    add_level(mesh, "quad", unit, {0, 0.3}, 0, Looks::up);
    add_face(mesh, "sliver", {{0, 0, 1}, {2, 0, 1}, {0, 0.05, 1}});
    const SceneOptions options{.max_edge = 0.1};
    EXPECT_EQ(areas_of(mesh, options), (std::vector{0.3, 0.05}));
    const auto patches = Scene(mesh, options).surfaces(GroupBy::patch);
    EXPECT_EQ(patches[29].name, "quad#30");
    EXPECT_EQ(patches[30].name, "sliver#1");
    const Geometry geometry = build_scene(mesh, options).geometry;
    for (const Quad& quad : geometry.cells) {
        const Cell cell(geometry.mesh, quad);
        for (std::size_t i = 0; i < 4; ++i)
            EXPECT_LE(glm::distance(cell.corners[i], cell.corners[(i + 1) % 4]), 0.1 + 1e-9);
    }
    expect_error(ErrorCode::bad_input, {"patches"}, [&] { const Scene scene(mesh, {.max_edge = 1e-9}); });
}

}  // namespace
}  // namespace nusselt::test
