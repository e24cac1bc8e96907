#include "app_support.hpp"
#include "base/colour.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "formats/meshes/glb_writer.hpp"
#include "pictures/maps/plan.hpp"
#include "pictures/maps/site_views.hpp"

namespace nusselt {

namespace {

// Calls `take(triangle, corner)` for each corner of each side that shows.
template <typename Take>
void for_each_corner(const maps::PaintedScene& painted, const Take& take) {
    const TriangleMesh& mesh = painted.geometry.mesh;
    for (std::size_t number = 0; number < mesh.triangles.size(); ++number) {
        TrianglePoints points = mesh.points(mesh.triangles[number]);
        for (const std::uint32_t row : {mesh.triangles[number].front, mesh.triangles[number].back}) {
            if (row == no_patch) continue;
            const io::Paint paint =
                painted.paint_of(row, area_vector(points) / (glm::length(area_vector(points)) + 1e-300));
            const auto linear = [&](int i) {
                return static_cast<float>(from_srgb(static_cast<std::uint8_t>(std::lround(paint[i]))));
            };
            for (const glm::vec3 point : points)
                take(number,
                     LitMesh::Corner{{point.x, point.y, point.z}, {linear(0), linear(1), linear(2)}, row});
            std::swap(points[1], points[2]);
        }
    }
}

void write_painted_glb(const maps::PaintedScene& painted, const std::string& title,
                       const std::filesystem::path& file) {
    const SceneData& scene = painted.scene;
    std::vector<std::string> names = scene.objects.names;
    names.emplace_back("sensors");
    io::GlbWriter glb(names, to_array(scene.geometry.origin), scene.up);
    glb.set_note(
        to_utf8(fmt::format("{}, from {:g} (dark blue) to {:g} (yellow)", title, painted.low, painted.high)));
    const std::vector<Triangle>& given = scene.geometry.mesh.triangles;
    for_each_corner(painted, [&](std::size_t triangle, const LitMesh::Corner& corner) {
        glb.add_corner(triangle < given.size()
                           ? scene.objects.of_face[scene.geometry.patches[given[triangle].front].face]
                           : to_index(names.size() - 1),
                       corner.position, corner.radiosity);
    });
    glb.write(file);
}

}  // namespace

void save(const ValueMap& map, const std::filesystem::path& file, const RenderOptions& options) {
    const std::string kind = io::extension_of(file);
    if (kind != ".png" && kind != ".glb") io::reject(file, "a map's name must end in .png or .glb");
    const maps::PaintedScene painted(map);
    if (kind == ".png" && !map.grids.empty()) return maps::draw_plan(map, painted, options).save(file);
    kind == ".png" ? maps::draw_map(painted, map.title, options).save(file)
                   : write_painted_glb(painted, map.title, file);
}

Camera frame(const ValueMap& map, double aspect, double field_of_view) {
    const maps::PaintedScene painted(map);
    return maps::camera_on(painted, maps::groups_to_show(painted).front(), aspect, field_of_view);
}

LitMesh mesh_of(const ValueMap& map) {
    const maps::PaintedScene painted(map);
    if (!map.grids.empty()) return maps::plan_mesh(map, painted);
    LitMesh mesh{to_array(painted.geometry.origin)};
    for_each_corner(painted, [&](std::size_t /*triangle*/, const LitMesh::Corner& corner) {
        mesh.corners.push_back(corner);
    });
    return mesh;
}

}  // namespace nusselt
