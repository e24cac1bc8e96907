#pragma once

#include "backends/beams/beam.hpp"
#include "geometry/float_frame.hpp"
#include "job/sampling/receivers.hpp"

namespace nusselt::rays {

/// The beams that spend a row's views, at `rays_per_view` each. A cell's rays are rounded up to whole
/// tiles. No beam has more than `max_rays`, which are whole tiles too; that limit changes no ray and no
/// weight.
std::vector<Beam> plan_beams(const RowPlan& plan, const FloatFrame& frame, std::size_t rays_per_view,
                             std::size_t max_rays);

}  // namespace nusselt::rays
