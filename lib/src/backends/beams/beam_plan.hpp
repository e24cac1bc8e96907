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

/// Where rays start: a beam with only its corner, edges and normal set.
struct RayOrigins {
    Beam beam;
    double share;  ///< Of its cell.
};

Beam ray_origin_of(const Site& sensor, const FloatFrame& frame);

/// Whether it is a quad but no parallelogram, and so counts as two triangles.
bool is_split(const Cell& cell, const Geometry& geometry);

/// The second has no share unless the cell is split.
std::array<RayOrigins, 2> ray_origins_of(const Cell& cell, const Geometry& geometry, const FloatFrame& frame);

}  // namespace nusselt::rays
