#pragma once

#include "base/random.hpp"
#include "geometry/geometry.hpp"

namespace nusselt {

/// Of the tolerance. Whatever is nearer than that coincides, so an eye lifted by half passes through nothing.
constexpr double lift_share = 0.5;

/// A place to look from, just clear of its surface, and the area that it stands for.
struct Site {
    Vec eye;
    Vec normal;
    double area;
};

/// Appends exactly `count` sites that together stand for the patches, taken as one surface with some area.
void place_sites(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                 RowRandom& random, std::vector<Site>& sites);

/// The site of a free point, given relative to the geometry's origin, moved clear of any surface it lies on.
Site place_sensor(const Geometry& geometry, const Vec& position, const Vec& normal);

/// Exactly `count` points of equal weight, for integrating over the unit square without bias: a lattice with
/// a random shift.
std::vector<Vec2> square_rule(std::size_t count, RowRandom& random);

}  // namespace nusselt
