#include "backends/contour/row_sum.hpp"

namespace nusselt::contour {

void RowSum::clear() {
    std::fill(entries_.begin(), entries_.end(), Entry{});
    enclosed_ = exposed_ = {};
    kept_columns_.clear();
    factors_.clear();
}

void RowSum::Entry::add(double area, const Outcome& outcome) {
    value += area * outcome.value;
    quadrature_error += area * outcome.error;
    spread_squared += area * outcome.spread * area * outcome.spread;
    unseen = std::max(unseen, area * outcome.unseen);
}

void RowSum::add(const Facet& source, std::span<const Facet> targets, std::span<const Outcome> outcomes) {
    Total& total = source.is_enclosed != 0 ? enclosed_ : exposed_;
    total.area += source.area;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        if (outcome.value == 0 && outcome.error == 0 && outcome.unseen == 0) continue;
        entries_[targets[i].slot].add(source.area, outcome);
        total.sum.add(source.area, outcome);
    }
}

// What the sources outside all enclosures leave over. Those inside must leave nothing, which checks their
// errors.
RowSum::Entry RowSum::find_escaped() const {
    Entry escaped = exposed_.sum;
    escaped.value =
        exposed_.gap() > exposed_.sum.quadrature_error + 1e-13 * exposed_.area ? exposed_.gap() : 0;
    escaped.quadrature_error += std::abs(escaped.value - exposed_.gap());
    if (std::abs(enclosed_.gap()) > enclosed_.sum.error() + 1e-13 * enclosed_.area)
        escaped.quadrature_error += std::abs(enclosed_.gap()) + enclosed_.sum.error();
    return escaped;
}

// Sampled entries take up the gap by their variance, which lessens their errors. The rest is a scaling, which
// may not.
void RowSum::close(double gap) {
    const double unseen = std::max(enclosed_.sum.unseen, exposed_.sum.unseen);
    const double variance = enclosed_.sum.spread_squared + exposed_.sum.spread_squared + unseen * unseen;
    double wanted = gap;
    double sum = 0;
    for (Entry& entry : entries_) {
        wanted += entry.value;
        if (entry.spread_squared > 0)
            entry.value = std::max(entry.value + gap * entry.spread_squared / variance, 0.0);
        sum += entry.value;
    }
    for (Entry& entry : entries_) {
        const double change = sum > 0 ? entry.value * (wanted / sum - 1) : 0;
        entry.value += change;
        entry.quadrature_error += std::abs(change);
    }
}

Row RowSum::finish() {
    const double area = enclosed_.area + exposed_.area;
    if (area == 0) return {};
    const Entry escaped = find_escaped();
    close(enclosed_.gap() + exposed_.gap() - escaped.value);
    Row row{.escaped = escaped.value / area, .error = escaped.error() / area};
    for (std::uint32_t column = 0; column < entries_.size(); ++column) {
        row.error = std::max(row.error, entries_[column].error() / area);
        if (column >= columns_.count || entries_[column].value <= 0) continue;
        kept_columns_.push_back(column);
        factors_.push_back(entries_[column].value / area);
    }
    row.columns = kept_columns_;
    row.factors = factors_;
    row.backface = std::max(entries_[columns_.backface_id()].value / area, 0.0);
    row.blocked = std::max(entries_[columns_.blocked_id()].value / area, 0.0);
    return row;
}

}  // namespace nusselt::contour
