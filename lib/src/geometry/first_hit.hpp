#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

struct Hit {
    std::uint32_t triangle;
    double distance;
    bool on_front;
};

/// What a ray meets first. This is for a few probes; the engines have their own ways.
std::optional<Hit> first_hit(const Geometry& geometry, const Vec& origin, const Vec& direction);

}  // namespace nusselt
