#include "scene/selection.hpp"
#include "support/support.hpp"

#include <cmath>

namespace nusselt::test {
namespace {

using Names = std::vector<std::string>;

Names names_of(const Scene& scene, GroupBy by) {
    Names names;
    for (const Surface& surface : scene.surfaces(by)) names.push_back(surface.name);
    return names;
}

TEST(Scenes, LoadFromNamesInBraces) {
    EXPECT_EQ(
        Scene::load({"scenes/box.obj", "scenes/study.obj"}).surface_count(),
        Scene::load("scenes/box.obj").surface_count() + Scene::load("scenes/study.obj").surface_count());
}

TEST(RowNames, AreUniqueAndInOrder) {
    Mesh mesh;
    double z = 0;
    for (const char* name : {"a", "area", "a", "a:1", "area (2)", "S\374d"})
        add_level(mesh, name, {0, 1}, {0, 1}, ++z, Looks::up);
    const Scene scene(mesh, {.two_sided = {"a"}});
    EXPECT_EQ(names_of(scene, GroupBy::object), (Names{"a", "area (3)", "a:1", "area (2)", "Süd", "a:back"}));
    EXPECT_EQ(names_of(scene, GroupBy::face),
              (Names{"a:1", "area (3)", "a:2", "a:1 (2)", "area (2)", "Süd", "a:1:back", "a:2:back"}));
    EXPECT_EQ(names_of(scene, GroupBy::material), (Names{"default", "default:back"}));
}

TEST(Patterns, MatchWholeNames) {
    EXPECT_TRUE(matches("tree*", "tree"));
    EXPECT_TRUE(matches("*e*e", "tree/leaf_three"));
    EXPECT_TRUE(matches("S?d [1]", "Süd [1]"));
    EXPECT_FALSE(matches("tree", "trees"));
    EXPECT_FALSE(matches("tree?", "tree"));
    EXPECT_FALSE(matches("*x", "tree"));
}

TEST(BadMeshes, AreRefusedWithThePlace) {
    const auto refuses = [](const Names& pieces, const std::function<void(Mesh&)>& spoil) {
        Mesh mesh = unit_cube();
        spoil(mesh);
        expect_error(ErrorCode::bad_input, pieces, [&] { const Scene scene(mesh); });
    };
    refuses({"no faces"}, [](Mesh& mesh) { mesh = {}; });
    refuses({"face 1", "vertex 24", "24"}, [](Mesh& mesh) { mesh.corners[5] = 24; });
    refuses({"vertex 3", "nan"}, [](Mesh& mesh) { mesh.positions[3][1] = std::nan(""); });
    refuses({"sums to 25"}, [](Mesh& mesh) { ++mesh.face_sizes[0]; });
    refuses({"face 0 has 2 corners"}, [](Mesh& mesh) { mesh.face_sizes = {2, 6, 4, 4, 4, 4}; });
    refuses({"object 9"}, [](Mesh& mesh) { mesh.face_objects[2] = 9; });
    refuses({"face_objects is empty"}, [](Mesh& mesh) { mesh.face_objects.clear(); });
    refuses({"hole", "face 6"}, [](Mesh& mesh) { mesh.holes = {{6, {0, 1, 2}}}; });
    expect_error(ErrorCode::bad_input, {"whole triangles"}, [] {
        std::ignore = Scene::from_triangles(std::vector<float>(9), std::vector<std::uint32_t>{0, 1});
    });
}

TEST(BadSceneOptions, AreRefused) {
    expect_error(ErrorCode::bad_input, {"'tre*'", "cube_x0"},
                 [] { const Scene scene(unit_cube(), {.blockers = {"tre*"}}); });
    expect_error(ErrorCode::bad_input, {"above zero"},
                 [] { const Scene scene(unit_cube(), {.max_edge = 0}); });
}

}  // namespace
}  // namespace nusselt::test
