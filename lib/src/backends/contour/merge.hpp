#pragma once

#include "geometry/triangle_mesh.hpp"

#include <functional>
#include <span>

namespace nusselt::contour {

/// A triangle, wound as it faces, and what it counts as.
struct LabelledTriangle {
    Corners corners;
    std::uint32_t kind;
};

using TakePolygon = std::function<void(std::span<const Vec> corners, const Vec& normal, std::uint32_t kind)>;

/// Covers the triangles with few convex polygons, each of one kind and of at most so many corners.
void merge_coplanar(const TriangleMesh& mesh, const Tolerance& tolerance,
                    std::span<const LabelledTriangle> triangles, std::size_t max_corners,
                    const TakePolygon& take);

}  // namespace nusselt::contour
