#pragma once

#include <glm/vec4.hpp>

#include <array>
#include <cstdint>

namespace nusselt::rays {

/// Rays are made in tiles of this many, with neighbouring directions.
constexpr std::uint32_t tile_rays = 32;

/// The first `count` points of Sobol's sequence in four dimensions, each out of 2^32, in an order in which
/// neighbours lie close in the first two.
///
/// The count is a sum of powers of two, so the points fall into blocks of those sizes, and a block of 2^m has
/// one point in each cell of a grid over the first two dimensions. Row m of the table is a basis for such a
/// block in which a point's number is its cell's Morton code. Tiles then follow a Gray code, so that from one
/// to the next only one bit changes.
struct SortedSobol {
    using Basis = std::array<glm::uvec4, 32>;

    static const std::array<Basis, 32>& table();

    /// The m of the block that holds point `number`.
    static unsigned block_of(std::uint32_t number, std::uint32_t count);
    /// `count` is a multiple of tile_rays.
    static glm::uvec4 point(std::uint32_t number, std::uint32_t count);
};

}  // namespace nusselt::rays
