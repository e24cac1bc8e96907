#pragma once

#include "geometry/convex_polygon.hpp"
#include "scene/scene_data.hpp"

#include <algorithm>
#include <memory>

namespace nusselt::transport {

/// A scene cut into the patches between which a solver passes light.
struct PatchMesh {
    std::shared_ptr<SceneData> scene;
    std::vector<std::uint32_t> parents;  ///< For each patch, that of the given scene. Blockers come last.
    std::size_t row_count = 0;           ///< The patches that are no blockers.
};

// A solver makes even polygons, refines them, and assembles them.

/// The size that would give a patch for every two triangles, within these limits.
double default_patch_size(const Geometry& geometry, std::size_t min_count,
                          std::size_t max_count = std::numeric_limits<std::size_t>::max());
/// They are also cut where other faces stand on them, but for those of patches that `may_be_crossed`.
std::vector<ConvexPolygon> even_polygons(const Geometry& geometry, double size,
                                         const std::function<bool(std::uint32_t)>& may_be_crossed = {});
PatchMesh assemble(const SceneData& given, std::vector<ConvexPolygon> polygons);

/// Each polygon becomes what `replace` appends for it, in the same order on any number of threads.
template <typename Replace>
void replace_each(std::vector<ConvexPolygon>& polygons, const Replace& replace) {
    const auto replace_one = [&](std::size_t i, std::vector<ConvexPolygon>& parts) {
        replace(i, std::move(polygons[i]), parts);
    };
    polygons = collect<ConvexPolygon>(polygons.size(), replace_one, 64);
}

}  // namespace nusselt::transport
