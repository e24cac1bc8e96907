#pragma once

#include "geometry/triangle_mesh.hpp"

namespace nusselt {

/// Two triangles, by index.
using TrianglePair = std::pair<std::uint32_t, std::uint32_t>;

/// The triangles of different patches that lie in one plane and share some area. Each pair is listed in
/// both orders, and the list is sorted.
std::vector<TrianglePair> find_overlaps(const TriangleMesh& mesh, const Tolerance& tolerance);

}  // namespace nusselt
