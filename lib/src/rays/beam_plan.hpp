#pragma once

#include "rays/beam.hpp"
#include "rays/float_frame.hpp"

namespace nusselt::rays {

/// The beams that spend a row's views, at `rays_per_view` each. None has much more than `most_rays`, and
/// that limit changes no ray and no weight.
std::vector<Beam> plan_beams(const RowPlan& plan, const FloatFrame& frame, std::size_t rays_per_view,
                             std::size_t most_rays);

}  // namespace nusselt::rays
