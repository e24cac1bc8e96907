#pragma once

#include "geometry/vector.hpp"

#include <numbers>

namespace nusselt::pictures {

/// A point of a Fibonacci spiral about the axis, on the unit sphere.
inline Vec on_spiral(const Vec& axis, double height, int number) {
    return height * axis + std::sqrt(1 - height * height) *
                               tangent_of(axis, 2 * std::numbers::pi * std::numbers::phi * number);
}

}  // namespace nusselt::pictures
