#include "job/shade.hpp"

#include <algorithm>
#include <numeric>

namespace nusselt {

ShadeRowAssembler::ShadeRowAssembler(std::size_t bin_count, std::size_t first_row, RowSink sink)
    : sink_(std::move(sink)),
      first_row_(first_row),
      open_row_(first_row),
      columns_(Insolation::column_count * bin_count),
      sums_(columns_.size()) {
    std::iota(columns_.begin(), columns_.end(), 0);
}

void ShadeRowAssembler::add(const Target& target, std::span<const Insolation> bins) {
    if (target.row < first_row_) return;
    finish_rows_before(target.row);
    auto sum = sums_.begin();
    double share = target.share * target.ground_share;
    for (const Insolation& bin : bins) {
        for (const double value : {bin.factor, bin.energy, bin.hours}) *sum++ += share * value;
        share = target.share;
    }
}

void ShadeRowAssembler::finish_rows_before(std::size_t end) {
    for (; open_row_ < end; ++open_row_) {
        sink_({open_row_ - first_row_, columns_, sums_});
        std::fill(sums_.begin(), sums_.end(), 0);
    }
}

}  // namespace nusselt
