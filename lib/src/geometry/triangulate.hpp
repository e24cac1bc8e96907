#pragma once

#include "geometry/outline.hpp"
#include "geometry/plane.hpp"

#include <span>

namespace nusselt {

/// Fills what lies inside an odd number of the rings, as seen along the plane's normal, with triangles that
/// run counter-clockwise about it. Adds a vertex wherever edges cross. A polygon of very many corners is
/// first cut into parts, which adds vertices too, and leaves T-junctions.
std::vector<Corners> triangulate(std::span<const Ring> rings, const Plane& plane, VertexPool& vertices);

/// The same with no such cuts, in a time that may grow with the square of the corners.
std::vector<Corners> triangulate_whole(std::span<const Ring> rings, const Plane& plane, VertexPool& vertices);

}  // namespace nusselt
