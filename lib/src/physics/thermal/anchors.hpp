#pragma once

#include "physics/thermal/nodes.hpp"
#include "physics/thermal/sweep.hpp"

namespace nusselt::thermal {

/// A row that loses no more than this is taken to be enclosed.
constexpr double max_stray_share = 1e-6;

/// Flows alone fix no temperature. Throws Error (bad_input) unless radiation and links lead from each row, at
/// some remove, to a temperature that is given or to the ambient.
void require_anchors(const HeatBalance& given, const Nodes& nodes, const Sweep& sweep,
                     std::span<const double> losses);

}  // namespace nusselt::thermal
