#include "backends/contour/row_sum.hpp"

namespace nusselt::contour {

void RowSum::clear() {
    std::fill(entries_.begin(), entries_.end(), Entry{});
    area_ = 0;
    kept_columns_.clear();
    factors_.clear();
}

void RowSum::add(const Facet& source, std::span<const Facet> targets, std::span<const Outcome> outcomes) {
    area_ += source.area;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        if (outcome.value == 0 && outcome.error == 0) continue;
        Entry& entry = entries_[targets[i].slot];
        const double error = source.area * outcome.error;
        entry.value += source.area * outcome.value;
        if (outcome.headroom == 0) {
            entry.open_error += error;
            continue;
        }
        entry.shaded_square += error * error;
        entry.may_fall += std::min(error, source.area * outcome.value);
        entry.may_rise += error * (outcome.headroom - 1) / 65534;
    }
}

// Returns what escapes. If that is within the errors of the entries, it is only their errors: the shaded
// pairs then take it up, and no factor rises above its open value.
double RowSum::close() {
    Entry all;
    for (const Entry& entry : entries_) {
        all = {all.value + entry.value, all.open_error + entry.open_error,
               all.shaded_square + entry.shaded_square, all.may_fall + entry.may_fall,
               all.may_rise + entry.may_rise};
    }
    const double gap = area_ - all.value;
    if (gap > all.open_error + std::min(all.may_rise, 2 * std::sqrt(all.shaded_square)) + 1e-13 * area_)
        return gap / area_;
    const double room = gap > 0 ? all.may_rise : all.may_fall;
    const double taken = room > 0 ? std::clamp(gap / room, -1.0, 1.0) : 0;
    const double sum = all.value + taken * room;
    for (Entry& entry : entries_)
        entry.value =
            (entry.value + taken * (gap > 0 ? entry.may_rise : entry.may_fall)) * std::min(area_ / sum, 1.0);
    return std::max(1 - sum / area_, 0.0);
}

Row RowSum::finish() {
    if (area_ == 0) return {};
    Row row{.escaped = close()};
    for (std::uint32_t column = 0; column < entries_.size(); ++column) {
        row.error = std::max(row.error, entries_[column].error() / area_);
        if (column >= columns_.count || entries_[column].value <= 0) continue;
        kept_columns_.push_back(column);
        factors_.push_back(entries_[column].value / area_);
    }
    row.columns = kept_columns_;
    row.factors = factors_;
    row.backface = std::max(entries_[columns_.backface_id()].value / area_, 0.0);
    row.blocked = std::max(entries_[columns_.blocked_id()].value / area_, 0.0);
    return row;
}

}  // namespace nusselt::contour
