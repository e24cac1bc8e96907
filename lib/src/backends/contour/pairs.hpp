#pragma once

#include "backends/contour/facets.hpp"

namespace nusselt::contour {

/// Works out each unfinished outcome, with OpenMP. They are those of each source in turn, to every target.
/// One that finds no room even here gets an error of one.
void finish_pairs(const Facets& facets, std::span<const Facet> sources, double tolerance,
                  std::span<Outcome> outcomes);

}  // namespace nusselt::contour
