#pragma once

#include "geometry/triangle_mesh.hpp"

namespace nusselt {

/// Splits each edge at the vertices that lie on it. A rasteriser rounds a vertex off the edge that it only
/// touches, and pixels fall through the crack.
void split_t_junctions(TriangleMesh& mesh, const Tolerance& tolerance);

}  // namespace nusselt
