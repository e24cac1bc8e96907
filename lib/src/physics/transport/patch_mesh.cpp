#include "physics/transport/patch_mesh.hpp"

#include "base/fail.hpp"
#include "geometry/convex_polygon.hpp"
#include "geometry/repair.hpp"
#include "geometry/sorting.hpp"

namespace nusselt::transport {

namespace {

// Side s of polygon p is number 2 p + s.
std::uint32_t parent_of(std::span<const ConvexPolygon> polygons, std::size_t side) {
    return side % 2 == 0 ? polygons[side / 2].front : polygons[side / 2].back;
}

// Sides become patches in the order of their parents, with the blockers last. Returns the patch of each side.
std::vector<std::uint32_t> add_patches(const Geometry& whole, std::span<const ConvexPolygon> polygons,
                                       PatchMesh& patch_mesh) {
    const std::size_t parent_count = whole.patches.size();
    Buckets by_parent(2 * parent_count, 2 * polygons.size(), [&](std::size_t side) {
        const std::uint32_t parent = parent_of(polygons, side);
        return parent == no_patch ? no_patch : parent + (whole.patches[parent].is_blocker ? parent_count : 0);
    });
    const std::span<const std::uint32_t> sides(by_parent[0].begin(), by_parent[2 * parent_count - 1].end());
    patch_mesh.row_count = by_parent[parent_count].data() - sides.data();
    std::vector<Patch>& patches = patch_mesh.scene->geometry.patches;
    resize_in_parallel(patches, sides.size());
    resize_in_parallel(patch_mesh.parents, sides.size());
    const auto is_thinned = [](const ConvexPolygon& polygon) {
        return polygon.thinning[0] * polygon.thinning[1] > 1;
    };
    std::vector<std::uint8_t>& thinning = patch_mesh.scene->thinning;
    thinning.resize(std::ranges::any_of(polygons, is_thinned) ? sides.size() : 0);
    std::vector<std::uint32_t> patch_of_side(2 * polygons.size(), no_patch);
    parallel_for(sides.size(), [&](std::size_t patch) {
        const Patch& parent = whole.patches[patch_mesh.parents[patch] = parent_of(polygons, sides[patch])];
        patches[patch] = {parent.face, parent.is_back, parent.is_blocker};
        patch_of_side[sides[patch]] = to_index(patch);
        if (!thinning.empty()) thinning[patch] = polygons[sides[patch] / 2].thinning[sides[patch] % 2];
    });
    return patch_of_side;
}

// Returns each patch's outline if that is a quad.
std::vector<std::optional<Quad>> add_triangles(std::span<const ConvexPolygon> polygons,
                                               std::span<const std::uint32_t> patch_of_side,
                                               Geometry& geometry) {
    std::vector<std::size_t> starts(polygons.size() + 1);
    for (std::size_t p = 0; p < polygons.size(); ++p) starts[p + 1] = starts[p] + polygons[p].corners.size();
    TriangleMesh& mesh = geometry.mesh;
    resize_in_parallel(mesh.vertices, starts.back());
    resize_in_parallel(mesh.triangles, starts.back() - 2 * polygons.size());
    auto quads = vector_in_parallel<std::optional<Quad>>(geometry.patches.size());
    parallel_for(polygons.size(), [&](std::size_t p) {
        const std::uint32_t first = to_index(starts[p]);
        const std::uint32_t front = patch_of_side[2 * p];
        const std::uint32_t back = patch_of_side[2 * p + 1];
        std::ranges::copy(polygons[p].corners, &mesh.vertices[first]);
        for (std::uint32_t i = first + 2; i < starts[p + 1]; ++i)
            mesh.triangles[i - 2 - 2 * p] = {{first, i - 1, i}, front, back};
        if (polygons[p].corners.size() != 4) return;
        quads[front] = {first, first + 1, first + 2, first + 3};
        if (back != no_patch) quads[back] = {first + 3, first + 2, first + 1, first};
    });
    return quads;
}

}  // namespace

double default_patch_size(const Geometry& geometry, std::size_t min_count, std::size_t max_count) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.is_blocker ? 0 : patch.area;
    const std::size_t count = std::clamp(geometry.mesh.triangles.size() / 2, min_count, max_count);
    // Slivers with no area to speak of must not be cut without end.
    return std::max(std::sqrt(area / static_cast<double>(count)), 1e-4 * geometry.size);
}

PatchMesh assemble(const SceneData& given, std::vector<ConvexPolygon> polygons) {
    const Geometry& whole = given.geometry;
    auto scene = std::make_shared<SceneData>();
    PatchMesh patch_mesh{scene, {}};
    Geometry& geometry = scene->geometry;
    const auto quads = add_triangles(polygons, add_patches(whole, polygons, patch_mesh), geometry);
    // So many small blocks are slow to free on one thread.
    parallel_for(polygons.size(), [&](std::size_t i) { polygons[i].corners = std::vector<Vec>(); });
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

std::vector<ConvexPolygon> even_polygons(const Geometry& geometry, double size,
                                         const std::function<bool(std::uint32_t)>& may_be_crossed) {
    const auto only_shades = [&](const ConvexPolygon& polygon) {
        return geometry.patches[polygon.front].is_blocker && polygon.back == no_patch;
    };
    std::vector<ConvexPolygon> polygons = polygons_of(geometry, size);
    if (polygons.empty()) fail(ErrorCode::bad_input, "no face of the scene has an area");
    replace_each(polygons, [&](std::size_t /*i*/, ConvexPolygon polygon, std::vector<ConvexPolygon>& parts) {
        only_shades(polygon) || polygon.size() < size / 4 || (may_be_crossed && may_be_crossed(polygon.front))
            ? parts.push_back(std::move(polygon))
            : cut_at_contacts(std::move(polygon), geometry, parts);
    });
    return polygons;
}

}  // namespace nusselt::transport
