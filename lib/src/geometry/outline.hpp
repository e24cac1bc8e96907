// A flat region as the edges around it, in any order. It holds what lies inside an odd number of its rings.
#pragma once

#include "geometry/mesh_editing.hpp"

namespace nusselt {

/// A closed line through vertices.
using Ring = std::vector<std::uint32_t>;

/// From one vertex to another. An even number of ends meet at each vertex.
using OutlineEdge = std::array<std::uint32_t, 2>;
using Outline = std::vector<OutlineEdge>;

Outline outline_of(std::span<const Ring> rings);

/// The edges of the triangles, less the pairs that run against each other.
Outline boundary_of(std::span<const Corners> triangles);

/// The rings run with the edges, if as many of those leave each vertex as reach it.
std::vector<Ring> rings_of(const Outline& outline);

/// Along the normal, and as long as the ring's area.
Vec area_vector_of(const Ring& ring, const VertexPool& vertices);

/// Where a point's coordinate along `across` is `level`. The two directions are at right angles.
struct CutLine {
    Vec across;
    Vec along;
    double level;
};

/// The parts below and above the line. A vertex within `slack` of it counts as on it.
std::array<Outline, 2> split(const Outline& outline, const CutLine& line, double slack, VertexPool& vertices);

/// A level near the median of these, as far as may be from them all, so that a cut there leaves no sliver.
double clear_level(std::vector<double> levels);

}  // namespace nusselt
