// Side s of triangle t is number 3 t + s, and runs from corner s to the next.
#pragma once

#include "geometry/triangle_mesh.hpp"

namespace nusselt {

constexpr std::uint32_t open_side = 0xFFFFFFFF;
constexpr std::uint32_t crowded_side = 0xFFFFFFFE;

inline std::pair<std::uint32_t, std::uint32_t> ends_of(const TriangleMesh& mesh, std::uint32_t side) {
    const Corners& corners = mesh.triangles[side / 3].corners;
    return {corners[side % 3], corners[(side + 1) % 3]};
}

/// As two sides on one edge do if their triangles are wound alike.
inline bool run_opposite(const TriangleMesh& mesh, std::uint32_t side, std::uint32_t partner) {
    return ends_of(mesh, side).first == ends_of(mesh, partner).second;
}

/// For each side, the only other one on its edge; or open_side for none, and crowded_side for several.
std::vector<std::uint32_t> pair_sides(const TriangleMesh& mesh);

}  // namespace nusselt
