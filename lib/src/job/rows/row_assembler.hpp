#pragma once

#include "job/rows/reduction.hpp"

#include <nusselt/results.hpp>

namespace nusselt {

/// The IDs below `count` are columns. In our own images, two more follow.
struct Columns {
    std::uint32_t count = 0;

    [[nodiscard]] std::uint32_t backface_id() const { return count; }
    [[nodiscard]] std::uint32_t blocked_id() const { return count + 1; }
    [[nodiscard]] Slots slots() const { return {.id_count = count + 2}; }
};

/// The row with these factors for these ascending slots.
Row row_of_slots(std::size_t index, Columns columns, Slots all, std::span<const std::uint32_t> slots,
                 const double* factors);

/// Joins the segments of each row, and hands finished rows to a sink, in order and with no gaps.
class RowAssembler {
public:
    /// A factor is its sum over `one`; without that, over the total of its row.
    RowAssembler(Columns columns, Slots slots, RowSink sink, std::optional<std::uint64_t> one = {})
        : columns_(columns), slots_(slots), sink_(std::move(sink)), one_(one) {}

    /// The rows must have been verified. A row that the batches pass over is all zeros.
    void add(const RowBatch& rows, const BatchLayout& layout);

    /// Hands over the rows of zeros that remain before `row_count`.
    void fill_up_to(std::size_t row_count);

private:
    void merge(std::span<const std::uint32_t> slots, std::span<const std::uint64_t> sums);
    void convert(std::span<const std::uint64_t> sums, std::uint64_t total, double* factors) const;
    void emit(std::span<const std::uint32_t> slots, const double* factors);

    Columns columns_;
    Slots slots_;
    RowSink sink_;
    std::optional<std::uint64_t> one_;
    std::size_t next_row_ = 0;
    std::vector<std::uint32_t> open_slots_;
    std::vector<std::uint64_t> open_sums_;
    std::vector<double> factors_;
};

}  // namespace nusselt
