#pragma once

#include "backends/ray/tile_batcher.hpp"

namespace nusselt::ocl {

/// Checks the sums that kernels/cl/gather.cl makes, and hands each row of the product to a sink, in order.
///
/// A segment has 64 bits each for the weight of its rays that were traced, for that of those that escaped,
/// for each vector's sum, and for a digest of all these with the stamp.
class GatheredRows {
public:
    GatheredRows(std::size_t vector_count, const RowSink& sink) : sink_(sink), sums_(vector_count + 2) {}

    /// Throws Fault (lost_work) before it would hand over a wrong row.
    void add(const TileBatch& batch, std::span<const std::uint32_t> words);
    /// Hands over the rows of zeros that remain before `row_count`.
    void fill_up_to(std::size_t row_count);

private:
    void emit();

    const RowSink& sink_;
    std::vector<double> sums_;
    std::size_t next_row_ = 0;
};

}  // namespace nusselt::ocl
