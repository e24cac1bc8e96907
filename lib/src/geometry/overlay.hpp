#pragma once

#include "geometry/triangle_mesh.hpp"

#include <span>

namespace nusselt {

/// The patch that wins, then the one that loses.
using Covering = std::pair<std::uint32_t, std::uint32_t>;

/// Cuts coincident triangles until none overlap. On each side of what remains stands the patch that faces
/// that way, and of several the one of lowest rank. A triangle's back must not outrank its front.
/// Returns the patches that lost area to another that faces the same way.
std::vector<Covering> overlay(TriangleMesh& mesh, std::span<const std::uint32_t> patch_ranks,
                              const Tolerance& tolerance);

}  // namespace nusselt
