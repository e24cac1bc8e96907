#pragma once

#include "geometry/convex_polygon.hpp"

namespace nusselt {

/// Appends the polygon, cut along the lines where other faces stand on it or pass through it. No patch then
/// carries light under a wall, or lies half under a box.
void cut_at_contacts(ConvexPolygon polygon, const Geometry& geometry, std::vector<ConvexPolygon>& parts);

}  // namespace nusselt
