// Weights are integers, so that sums are the same in any order and on any device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nusselt {

/// One, for a pixel's share of its view, and for a view's share of its row.
constexpr std::uint32_t unit_weight = 1U << 31U;

/// One, for a product of those two.
constexpr std::uint64_t unit_sum = std::uint64_t{unit_weight} * unit_weight;

/// Integers in proportion to `shares` that sum to exactly `total`. Rounding errors do not pile up over
/// neighbours, and a zero stays zero.
std::vector<std::uint32_t> apportion(std::span<const double> shares, std::uint32_t total = unit_weight);

constexpr int max_resolution = 4096;

/// Throws Error (bad_input) unless a hemicube can have this resolution.
void check_resolution(int resolution);

}  // namespace nusselt
