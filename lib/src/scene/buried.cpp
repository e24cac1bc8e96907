#include "scene/scene_data.hpp"

#include "base/parallel.hpp"
#include "geometry/cell.hpp"

namespace nusselt {

std::vector<bool> buried_cells(const SceneData& scene) {
    const Geometry& geometry = scene.geometry;
    const auto object_of = [&](std::uint32_t patch) {
        return scene.objects.of_face[geometry.patches[patch].face];
    };
    // The faces of a closed object cancel. A room is closed too, but its volume comes out negative.
    std::vector<Vec> facings(scene.objects.names.size(), Vec(0));
    std::vector<double> areas(facings.size());
    std::vector<double> volumes(facings.size());
    struct Measures {
        Vec facing;
        double volume;
    };
    RawVector<Measures> of_patch(geometry.patches.size());
    parallel_for(of_patch.size(), [&](std::size_t patch) {
        of_patch[patch] = {Vec(0), 0};
        for (const Quad& quad : geometry.cells_of(to_index(patch))) {
            const Cell cell(geometry.mesh, quad);
            of_patch[patch].facing += cell.area_vector();
            of_patch[patch].volume += glm::dot(cell.corners[0], cell.area_vector()) / 3;
        }
    });
    for (std::uint32_t patch = 0; patch < geometry.patches.size(); ++patch) {
        if (geometry.patches[patch].is_back) continue;
        areas[object_of(patch)] += geometry.patches[patch].area;
        facings[object_of(patch)] += of_patch[patch].facing;
        volumes[object_of(patch)] += of_patch[patch].volume;
    }

    std::vector<bool> buried(geometry.cells.size(), true);
    for_each_side(geometry, [&](std::size_t number, bool is_back, std::size_t cell) {
        const Triangle& triangle = geometry.mesh.triangles[number];
        const std::uint32_t own = is_back ? triangle.back : triangle.front;
        const std::uint32_t other = is_back ? triangle.front : triangle.back;
        const bool stands = other != no_patch && object_of(other) != object_of(own) &&
                            volumes[object_of(own)] > 0 &&
                            glm::length(facings[object_of(own)]) < 1e-3 * areas[object_of(own)];
        const bool is_base =
            scene.materials.names[scene.materials.of_face[geometry.patches[own].face]] == "GroundSurface";
        if (!(stands || is_base) ||
            glm::dot(Cell(geometry.mesh, geometry.cells[cell]).normal(), scene.up_vector()) > -0.7)
            buried[cell] = false;
    });
    return buried;
}

}  // namespace nusselt
