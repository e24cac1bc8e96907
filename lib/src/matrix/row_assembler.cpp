#include "matrix/row_assembler.hpp"

#include "projection/fixed_point.hpp"

namespace nusselt {

namespace {

// The signed conversion is the fast one, and sums stay under 2^63.
double to_factor(std::uint64_t sum) {
    return static_cast<double>(static_cast<std::int64_t>(sum)) / static_cast<double>(unit_sum);
}

}  // namespace

void RowAssembler::add(std::size_t row, bool completes_row, std::span<const std::uint32_t> slots,
                       std::span<const std::uint64_t> sums) {
    fill_up_to(row);
    if (completes_row && open_slots_.empty()) return emit(slots, sums);
    merge(slots, sums);
    if (!completes_row) return;
    emit(open_slots_, open_sums_);
    open_slots_.clear();
    open_sums_.clear();
}

void RowAssembler::fill_up_to(std::size_t row_count) {
    while (next_row_ < row_count) emit({}, {});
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

void RowAssembler::emit(std::span<const std::uint32_t> slots, std::span<const std::uint64_t> sums) {
    Row row{.index = next_row_++};
    std::size_t count = slots.size();
    for (; count > 0 && slots[count - 1] >= columns_.count; --count) {
        const std::uint32_t slot = slots[count - 1];
        const double share = to_factor(sums[count - 1]);
        if (slot == slots_.invalid()) continue;
        if (slot == slots_.background()) {
            row.escaped = share;
        } else {
            (slot == columns_.backface_id() ? row.backface : row.blocked) = share;
        }
    }
    factors_.resize(count);
    for (std::size_t i = 0; i < count; ++i) factors_[i] = to_factor(sums[i]);
    row.columns = slots.first(count);
    row.factors = factors_;
    sink_(row);
}

}  // namespace nusselt
