#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// One-sided triangles that hang together by edges that just two of them share.
struct Shell {
    std::vector<std::uint32_t> triangles;
    std::vector<double> areas;           ///< Of those.
    std::vector<std::uint32_t> flipped;  ///< Those wound against the larger part of it.
    std::vector<std::pair<std::uint32_t, Vec>>
        open_edges;  ///< A triangle, and the middle of an edge that it has alone.
    double area = 0;
    double volume = 0;  ///< Of a closed one: above zero if it faces out.
    bool is_closed = true;
};

/// The largest first.
std::vector<Shell> find_shells(const Geometry& geometry);

}  // namespace nusselt
