#pragma once

#include "formats/meshes/element_mesh.hpp"

namespace nusselt::io {

/// For each face, into how many steps to cut its edges, so that facets lose about 0.2% of the area of a shell
/// at most. Curved faces that hang together take the same, and so meet without cracks.
std::vector<int> steps_for_curved(std::span<const ElementFace> faces, const MeshBuilder& builder);

/// One face, which is made of facets if there are several steps.
void add_element_face(const ElementFace& face, int steps, MeshBuilder& builder);

}  // namespace nusselt::io
