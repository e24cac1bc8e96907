#pragma once

#include "geometry/triangle_mesh.hpp"

namespace nusselt {

/// Makes triangles share the vertices that touch, and drops the triangles that this flattens. Of vertices
/// that touch, the first stays where it is. No vertex is renumbered.
void weld(TriangleMesh& mesh, const Tolerance& tolerance);

}  // namespace nusselt
