#pragma once

#include "backends/beams/beam.hpp"
#include "geometry/float_frame.hpp"
#include "job/sampling/placement.hpp"

namespace nusselt::rays {

/// Where rays start: a beam with only its corner, edges and normal set.
struct RayOrigins {
    Beam beam;
    double share;  ///< Of its cell.
};

Beam ray_origin_of(const Site& sensor, const FloatFrame& frame);

/// The second has no share unless the cell is a quad but no parallelogram, and so counts as two triangles.
std::array<RayOrigins, 2> ray_origins_of(const Cell& cell, const Geometry& geometry, const FloatFrame& frame,
                                         bool is_careful = false);

/// In the frame: the least that rays must start above a cell, and half of how far inside its edges. A careful
/// job gets no more than this.
double least_lift(const Cell& cell, const Geometry& geometry, const FloatFrame& frame);

}  // namespace nusselt::rays
