#include "job/rows/row_assembler.hpp"

#include <omp.h>

#include <numeric>

namespace nusselt {

void RowAssembler::add(const RowBatch& rows, const BatchLayout& layout) {
    // Most segments are whole rows, and all are converted as if they were.
    if (factors_.size() < rows.sums.size()) factors_.resize(rows.sums.size());
#pragma omp parallel for num_threads(rows.useful_threads(omp_get_max_threads()))
    for (std::size_t segment = 0; segment < layout.segment_count(); ++segment) {
        convert(rows.sums_of(segment), layout.checksums[segment],
                factors_.data() + rows.extents[segment].start);
    }

    for (std::size_t segment = 0; segment < layout.segment_count(); ++segment) {
        fill_up_to(layout.rows[segment]);
        if (layout.completes_row(segment) && open_slots_.empty()) {
            emit(rows.slots_of(segment), factors_.data() + rows.extents[segment].start);
            continue;
        }
        merge(rows.slots_of(segment), rows.sums_of(segment));
        if (!layout.completes_row(segment)) continue;
        std::vector<double> factors(open_sums_.size());
        convert(open_sums_, std::accumulate(open_sums_.begin(), open_sums_.end(), std::uint64_t{0}),
                factors.data());
        emit(open_slots_, factors.data());
        open_slots_.clear();
        open_sums_.clear();
    }
}

void RowAssembler::fill_up_to(std::size_t row_count) {
    while (next_row_ < row_count) sink_({.index = next_row_++});
}

void RowAssembler::merge(std::span<const std::uint32_t> slots, std::span<const std::uint64_t> sums) {
    std::vector<std::uint32_t> merged_slots;
    std::vector<std::uint64_t> merged_sums;
    std::size_t a = 0;
    std::size_t b = 0;
    while (a < open_slots_.size() || b < slots.size()) {
        const bool take_a = b == slots.size() || (a < open_slots_.size() && open_slots_[a] <= slots[b]);
        const bool take_b = a == open_slots_.size() || (b < slots.size() && slots[b] <= open_slots_[a]);
        merged_slots.push_back(take_a ? open_slots_[a] : slots[b]);
        merged_sums.push_back((take_a ? open_sums_[a++] : 0) + (take_b ? sums[b++] : 0));
    }
    open_slots_ = std::move(merged_slots);
    open_sums_ = std::move(merged_sums);
}

void RowAssembler::convert(std::span<const std::uint64_t> sums, std::uint64_t total, double* factors) const {
    const auto one = static_cast<double>(one_.value_or(total));
    // The signed conversion is the fast one, and sums stay under 2^63.
    for (const std::uint64_t sum : sums)
        *factors++ = static_cast<double>(static_cast<std::int64_t>(sum)) / one;
}

void RowAssembler::emit(std::span<const std::uint32_t> slots, const double* factors) {
    sink_(row_of_slots(next_row_++, columns_, slots_, slots, factors));
}

Row row_of_slots(std::size_t index, Columns columns, Slots all, std::span<const std::uint32_t> slots,
                 const double* factors) {
    Row row{.index = index};
    std::size_t count = slots.size();
    for (; count > 0 && slots[count - 1] >= columns.count; --count) {
        const std::uint32_t slot = slots[count - 1];
        if (slot == all.invalid()) continue;
        if (slot == all.background()) {
            row.escaped = factors[count - 1];
        } else {
            (slot == columns.backface_id() ? row.backface : row.blocked) = factors[count - 1];
        }
    }
    row.columns = slots.first(count);
    row.factors = {factors, count};
    return row;
}

}  // namespace nusselt
