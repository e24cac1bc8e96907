#include "backends/contour/allocation.hpp"

namespace nusselt::contour {

namespace {

// A sum that misses must be done once more, which costs more than this margin.
constexpr double aimed_share = 0.95;
// A pair stops somewhat below its demand.
constexpr double demand_over_forecast = 1.1;
// Samples that all agree may have missed a part as heavy as one of them. About so many pairs have one.
constexpr double chance_of_hidden_part = 0.2;

// The variance falls with about the power 1.5 of the work.
double deviation_after(double deviation, double growth) {
    return deviation / std::sqrt(growth * std::sqrt(growth));
}

struct Prospect {
    double deviation;
    double merit;  // The best growth is in proportion to this, by Lagrange's multiplier.
    bool may_stay;
};

Prospect prospect_of(const SampledPair& pair, const Confidence& confidence) {
    const Outcome& outcome = pair.outcome;
    // Clipping sees far more than its samples.
    const double weight = outcome.unseen / confidence.rarity() * (outcome.is_clipped != 0 ? 0.01 : 1);
    const double deviation = pair.area * std::sqrt(double{outcome.deviation} * outcome.deviation +
                                                   chance_of_hidden_part * weight * weight);
    // To keep just those that happened to miss such a part would bias a long sum.
    return {deviation, std::pow(deviation * deviation / outcome.work, 0.4),
            outcome.is_clipped != 0 || outcome.deviation >= 4 * weight};
}

}  // namespace

void allocate(std::span<SampledPair* const> pairs, const PairSum& fixed, const Confidence& confidence,
              double allowed) {
    PairSum now = fixed;
    for (const SampledPair* pair : pairs) now.add(pair->area, pair->outcome);
    PairSum at_best = fixed;
    at_best.quadrature_error = now.quadrature_error;
    if (now.error(confidence) <= allowed || at_best.error(confidence) > 0.9 * allowed) return;

    std::vector<Prospect> prospects;
    double best_merit = 0;
    for (const SampledPair* pair : pairs) {
        best_merit = std::max(best_merit, prospects.emplace_back(prospect_of(*pair, confidence)).merit);
    }
    const auto growth_of = [&](std::size_t i, double most) {
        return std::max({most * prospects[i].merit / (best_merit + 1e-300), 1.0,
                         pairs[i]->area * pairs[i]->outcome.unseen / (0.6 * allowed)});
    };
    const auto is_enough = [&](double most) {
        PairSum sum = at_best;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const Outcome& outcome = pairs[i]->outcome;
            const double growth = growth_of(i, most);
            sum.add_noise(deviation_after(prospects[i].deviation, growth),
                          outcome.degrees * (outcome.is_clipped != 0 ? growth : 1),
                          pairs[i]->area * outcome.unseen / growth);
        }
        return sum.error(confidence) <= aimed_share * allowed;
    };
    double too_little = 1;
    double enough = 0x1p32;
    if (!is_enough(enough)) return;
    while (enough > 1.05 * too_little) {
        const double middle = std::sqrt(too_little * enough);
        (is_enough(middle) ? enough : too_little) = middle;
    }

    // The largest of these counts, whichever pair has it.
    double unseen = fixed.unseen;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        unseen = std::max(unseen, pairs[i]->area * pairs[i]->outcome.unseen / growth_of(i, enough));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        SampledPair& pair = *pairs[i];
        const double growth = growth_of(i, enough);
        if ((growth == 1 && prospects[i].may_stay) || growth <= pair.growth) continue;
        pair.growth = growth;
        pair.demand = {static_cast<float>(demand_over_forecast *
                                          deviation_after(prospects[i].deviation, growth) / pair.area),
                       static_cast<float>(pair.outcome.unseen / growth),
                       static_cast<float>(unseen / pair.area)};
    }
}

}  // namespace nusselt::contour
