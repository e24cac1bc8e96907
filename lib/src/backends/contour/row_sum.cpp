#include "backends/contour/row_sum.hpp"

namespace nusselt::contour {

namespace {

// So many pairs wait for refinement at most, give or take those of one source.
constexpr std::size_t max_sampled_pairs = 1 << 18;

}  // namespace

void RowSum::clear() {
    std::fill(entries_.begin(), entries_.end(), PairSum{});
    enclosed_ = exposed_ = {};
    share_ = 0;
    sampled_.clear();
    kept_columns_.clear();
    factors_.clear();
}

void RowSum::settle(std::uint32_t slot, bool is_enclosed, double area, const Outcome& outcome) {
    entries_[slot].add(area, outcome);
    (is_enclosed ? enclosed_ : exposed_).sum.add(area, outcome);
}

void RowSum::add(std::size_t source, std::span<const Outcome> outcomes) {
    const double area = facets_.sources[source].area;
    const bool is_enclosed = facets_.sources[source].is_enclosed != 0;
    (is_enclosed ? enclosed_ : exposed_).area += area;
    share_ += facets_.sources[source].share;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        if (outcome.value == 0 && outcome.error == 0 && !outcome.is_sampled()) continue;
        const std::uint32_t slot = facets_.targets[i].slot;
        if (outcome.is_sampled()) {
            sampled_.push_back({to_index(source), to_index(i), slot, is_enclosed, area, outcome});
        } else {
            settle(slot, is_enclosed, area, outcome);
        }
    }
}

bool RowSum::is_full() const {
    return sampled_.size() >= max_sampled_pairs;
}

void RowSum::settle_all() {
    for (const SampledPair& pair : sampled_) settle(pair.slot, pair.is_enclosed, pair.area, pair.outcome);
    sampled_.clear();
}

Confidence RowSum::confidence_for(double value) const {
    return job_.confidence(std::max(value / area(), *job_.options().tolerance));
}

double RowSum::error_of(const PairSum& entry) const {
    return entry.variance == 0 ? entry.quadrature_error + entry.unseen
                               : entry.error(confidence_for(entry.value));
}

std::vector<SampledPair*> RowSum::find_rough_pairs(double tolerance) {
    // A part of a row gets that part of the variance, and leaves some over for the last.
    const double allowed = tolerance * area() * (is_full() ? 0.85 / std::sqrt(share_) : 1);
    std::vector<SampledPair*> pairs;
    for (SampledPair& pair : sampled_) {
        pair.growth = 0;
        pairs.push_back(&pair);
    }
    if (!std::ranges::is_sorted(pairs, {}, &SampledPair::slot))
        std::ranges::stable_sort(pairs, {}, &SampledPair::slot);
    for (auto first = pairs.begin(), end = first; first != pairs.end(); first = end) {
        const PairSum& fixed = entries_[(*first)->slot];
        double value = fixed.value;
        for (; end != pairs.end() && (*end)->slot == (*first)->slot; ++end)
            value += (*end)->area * (*end)->outcome.value;
        allocate({first, end}, fixed, confidence_for(value), allowed);
    }

    std::vector<SampledPair*> exposed;
    double escaped = exposed_.gap();
    for (SampledPair* pair : pairs) {
        if (pair->is_enclosed) continue;
        exposed.push_back(pair);
        escaped -= pair->area * pair->outcome.value;
    }
    allocate(exposed, exposed_.sum, confidence_for(escaped), allowed);
    std::erase_if(pairs, [](const SampledPair* pair) { return pair->growth == 0; });
    return pairs;
}

// What the sources outside all enclosures leave over. Those inside must leave nothing, which checks their
// errors.
PairSum RowSum::find_escaped() const {
    PairSum escaped = exposed_.sum;
    const double gap = std::max(exposed_.gap(), 0.0);
    escaped.value = gap > exposed_.sum.quadrature_error + 1e-13 * exposed_.area ? gap : 0;
    escaped.quadrature_error += gap - escaped.value;
    // No true gap is negative.
    for (const auto& [total, wrong] :
         {std::pair(&enclosed_, std::abs(enclosed_.gap())), std::pair(&exposed_, -exposed_.gap())}) {
        const double error = total->sum.error(confidence_for(0));
        if (wrong > error + 1e-13 * total->area) escaped.quadrature_error += wrong + error;
    }
    return escaped;
}

// Sampled entries take up the gap by their variance, which lessens their errors. The rest is a scaling, which
// may not.
void RowSum::close(double gap) {
    const double unseen = std::max(enclosed_.sum.unseen, exposed_.sum.unseen) / confidence_for(0).student(31);
    const double variance = enclosed_.sum.variance + exposed_.sum.variance + unseen * unseen;
    double wanted = gap;
    double sum = 0;
    for (PairSum& entry : entries_) {
        wanted += entry.value;
        if (entry.variance > 0) entry.value = std::max(entry.value + gap * entry.variance / variance, 0.0);
        sum += entry.value;
    }
    for (PairSum& entry : entries_) {
        const double change = sum > 0 ? entry.value * (wanted / sum - 1) : 0;
        entry.value += change;
        entry.quadrature_error += std::abs(change);
    }
}

Row RowSum::finish() {
    if (area() == 0) return {};
    settle_all();
    const PairSum escaped = find_escaped();
    close(enclosed_.gap() + exposed_.gap() - escaped.value);
    const Columns columns = job_.columns();
    Row row{.escaped = escaped.value / area(), .error = error_of(escaped) / area()};
    for (std::uint32_t column = 0; column < entries_.size(); ++column) {
        row.error = std::max(row.error, error_of(entries_[column]) / area());
        if (column >= columns.count || entries_[column].value <= 0) continue;
        kept_columns_.push_back(column);
        factors_.push_back(entries_[column].value / area());
    }
    row.columns = kept_columns_;
    row.factors = factors_;
    row.backface = std::max(entries_[columns.backface_id()].value / area(), 0.0);
    row.blocked = std::max(entries_[columns.blocked_id()].value / area(), 0.0);
    return row;
}

}  // namespace nusselt::contour
