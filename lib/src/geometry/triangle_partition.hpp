#pragma once

#include "geometry/coincidence.hpp"

#include <functional>
#include <span>

namespace nusselt {

/// It is given two places in a list of triangles, on any thread, and returns false to end the search.
using VisitPair = std::function<bool(std::uint32_t, std::uint32_t)>;

/// Visits each pair that coincides once, unless both have the same patch. It is for long triangles that lie
/// side by side, whose boxes tell nothing.
void for_each_coincident_pair(std::span<const PlanarTriangle> triangles,
                              std::span<const std::uint32_t> patches, const Tolerance& tolerance,
                              const VisitPair& visit);

}  // namespace nusselt
