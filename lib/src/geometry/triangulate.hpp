#pragma once

#include "geometry/plane.hpp"
#include "geometry/triangle_mesh.hpp"

#include <span>

namespace nusselt {

/// A closed line through vertices.
using Ring = std::vector<std::uint32_t>;

/// Fills what lies inside an odd number of the rings, as seen along the plane's normal, with triangles that
/// run counter-clockwise about it. Adds a vertex to `mesh` wherever edges cross.
std::vector<Corners> triangulate(std::span<const Ring> rings, const Plane& plane, TriangleMesh& mesh);

}  // namespace nusselt
