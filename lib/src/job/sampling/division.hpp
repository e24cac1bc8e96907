#pragma once

#include "base/random.hpp"
#include "geometry/geometry.hpp"

#include <functional>

namespace nusselt {

/// A cell of a surface that is being divided.
struct Piece {
    const Quad* quad;
    Vec centroid;
    double area;
};

double area_of(std::span<const Piece> pieces);
const Piece& draw_by_area(std::span<const Piece> pieces, RowRandom& random);

/// Takes a compact part of a surface, and its share of the count. It has one cell, or a share of one.
using TakePart = std::function<void(std::span<const Piece>, std::size_t)>;

/// Spreads `count` evenly over the patches, taken as one surface with some area, by halving it again and
/// again.
void divide_surface(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                    const TakePart& take);

}  // namespace nusselt
