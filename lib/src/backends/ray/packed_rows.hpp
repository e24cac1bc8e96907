#pragma once

#include "backends/ray/tile_batcher.hpp"
#include "backends/sums/tally.hpp"

namespace nusselt::ocl {

/// Checks the sparse rows that kernels/cl/count.cl packs, and hands them to a sink in order.
///
/// A segment's words are its slots, ascending, and then a count of rays for each. If it is wide, they are
/// instead the low words of sums of weights, and then the high words.
class PackedRows {
public:
    /// `factors` is working memory.
    PackedRows(Columns columns, const RowSink& sink, std::vector<double>& factors)
        : columns_(columns), sink_(sink), factors_(factors) {}

    /// Throws Fault (lost_work) before it would hand over a wrong row.
    void add(const TileBatch& batch, std::span<const glm::uvec4> notes, std::span<const std::uint32_t> words);
    /// Hands over the rows of zeros that remain before `row_count`.
    void fill_up_to(std::size_t row_count);

private:
    struct Entries;

    void convert(const TileBatch& batch, std::size_t first, std::span<const Entries> slice,
                 std::size_t entry_count);
    void join(const Entries& entries, bool ends_row);

    Columns columns_;
    const RowSink& sink_;
    std::vector<double>& factors_;
    std::size_t next_row_ = 0;
    std::optional<cpu::Tally> open_row_;
};

}  // namespace nusselt::ocl
