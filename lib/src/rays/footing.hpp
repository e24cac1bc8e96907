#pragma once

#include "geometry/cell.hpp"
#include "rays/beam.hpp"
#include "rays/float_frame.hpp"
#include "sampling/placement.hpp"

namespace nusselt::rays {

/// Where rays start: a beam with only its corner, edges and normal set.
struct Footing {
    Beam beam;
    double share;  ///< Of its cell.
};

Beam footing_of(const Site& sensor, const FloatFrame& frame);

/// The second has no share if the first covers the cell.
std::array<Footing, 2> footings_of(const Cell& cell, const Geometry& geometry, const FloatFrame& frame);

}  // namespace nusselt::rays
