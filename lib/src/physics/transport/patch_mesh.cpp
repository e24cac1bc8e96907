#include "physics/transport/patch_mesh.hpp"

#include "base/fail.hpp"
#include "geometry/convex_polygon.hpp"
#include "geometry/repair.hpp"

namespace nusselt::transport {

double default_patch_size(const Geometry& geometry, std::size_t min_count) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.is_blocker ? 0 : patch.area;
    const std::size_t count = std::max(min_count, geometry.mesh.triangles.size() / 2);
    // Slivers with no area to speak of must not be cut without end.
    return std::max(std::sqrt(area / static_cast<double>(count)), 1e-4 * geometry.size);
}

PatchMesh assemble(const SceneData& given, const std::vector<ConvexPolygon>& polygons) {
    const Geometry& whole = given.geometry;
    // Side s of polygon p is number 2 p + s. They become patches in the order of their parents.
    std::vector<std::tuple<bool, std::uint32_t, std::size_t>> sides;
    for (std::size_t side = 0; side < 2 * polygons.size(); ++side) {
        const std::uint32_t parent = side % 2 == 0 ? polygons[side / 2].front : polygons[side / 2].back;
        if (parent != no_patch) sides.emplace_back(whole.patches[parent].is_blocker, parent, side);
    }
    std::sort(sides.begin(), sides.end());

    auto scene = std::make_shared<SceneData>();
    PatchMesh patch_mesh{scene, {}};
    Geometry& geometry = scene->geometry;
    std::vector<std::uint32_t> patch_of_side(2 * polygons.size(), no_patch);
    for (const auto& [is_blocker, parent, side] : sides) {
        patch_of_side[side] = to_index(geometry.patches.size());
        geometry.patches.push_back({whole.patches[parent].face, whole.patches[parent].is_back, is_blocker});
        patch_mesh.parents.push_back(parent);
        patch_mesh.row_count += is_blocker ? 0 : 1;
    }
    std::vector<std::optional<Quad>> quads(sides.size());
    for (std::size_t p = 0; p < polygons.size(); ++p) {
        const std::uint32_t first = to_index(geometry.mesh.vertices.size());
        const std::uint32_t front = patch_of_side[2 * p];
        const std::uint32_t back = patch_of_side[2 * p + 1];
        for (const Vec& corner : polygons[p].corners) geometry.mesh.add_vertex(corner);
        for (std::uint32_t i = first + 2; i < geometry.mesh.vertices.size(); ++i)
            geometry.mesh.triangles.push_back({{first, i - 1, i}, front, back});
        if (polygons[p].corners.size() != 4) continue;
        quads[front] = {first, first + 1, first + 2, first + 3};
        if (back != no_patch) quads[back] = {first + 3, first + 2, first + 1, first};
    }
    geometry.origin = whole.origin;
    geometry.size = whole.size;
    geometry.tolerance = whole.tolerance;
    weld(geometry.mesh, geometry.tolerance);
    finish_geometry(geometry, quads);

    scene->objects = given.objects;
    scene->materials = given.materials;
    scene->up = given.up;
    scene->north = given.north;
    scene->has_blockers = given.has_blockers;
    return patch_mesh;
}

std::vector<ConvexPolygon> even_polygons(const Geometry& geometry, double size) {
    const auto only_shades = [&](const ConvexPolygon& polygon) {
        return geometry.patches[polygon.front].is_blocker && polygon.back == no_patch;
    };
    std::vector<ConvexPolygon> polygons = polygons_of(geometry, size);
    if (polygons.empty()) fail(ErrorCode::bad_input, "no face of the scene has an area");
    replace_each(polygons, [&](std::size_t /*i*/, ConvexPolygon polygon, std::vector<ConvexPolygon>& parts) {
        only_shades(polygon) || polygon.size() < size / 4
            ? parts.push_back(std::move(polygon))
            : cut_at_contacts(std::move(polygon), geometry, parts);
    });
    return polygons;
}

}  // namespace nusselt::transport
