#pragma once

#include "geometry/vector.hpp"

#include <vector>

namespace nusselt {

struct SquarePoint {
    Vec2 position;
    double weight;
};

/// Exactly `count` points for integrating over the unit square, with weights that sum to one. `aspect` is
/// how much longer the surface is along u than along v.
std::vector<SquarePoint> square_rule(std::size_t count, double aspect);

}  // namespace nusselt
