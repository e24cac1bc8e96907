// The steps that turn loose triangles into a mesh without doubts, in their order.
#pragma once

#include "geometry/box_tree.hpp"

#include <span>
#include <utility>

namespace nusselt {

/// Makes triangles share the vertices that touch, and drops the triangles that this flattens. Of vertices
/// that touch, the first stays where it is. No vertex is renumbered.
void weld(TriangleMesh& mesh, const Tolerance& tolerance);

/// Two triangles, by index.
using TrianglePair = std::pair<std::uint32_t, std::uint32_t>;

/// The triangles of different patches that lie in one plane and share some area. Each pair is listed in
/// both orders, and the list is sorted. `tree` is that of the triangles.
std::vector<TrianglePair> find_overlaps(const TriangleMesh& mesh, const BoxTree& tree,
                                        const Tolerance& tolerance);

/// Whether the two lie in one plane and share some area.
bool coincide(const TrianglePoints& a, const TrianglePoints& b, const Tolerance& tolerance);

/// The patch that wins, then the one that loses.
using Covering = std::pair<std::uint32_t, std::uint32_t>;

/// Cuts coincident triangles until none overlap. On each side of what remains stands the patch that faces
/// that way, and of several the one of lowest rank. A triangle's back must not outrank its front.
/// Returns the patches that lost area to another that faces the same way, perhaps more than once.
std::vector<Covering> overlay(TriangleMesh& mesh, std::span<const TrianglePair> pairs,
                              std::span<const std::uint32_t> patch_ranks, const Tolerance& tolerance);

/// Splits each edge at the vertices that lie on it. A rasteriser rounds a vertex off the edge that it only
/// touches, and pixels fall through the crack. Returns whether it split any.
bool split_t_junctions(TriangleMesh& mesh, const Tolerance& tolerance);

}  // namespace nusselt
