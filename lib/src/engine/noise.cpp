#include "engine/noise.hpp"

namespace nusselt {

double estimate_noise(const Job& job, const Effort& effort, bool is_drawn, const Row& row) {
    const auto views = static_cast<double>(job.views_of(row.index, effort));
    if (views == 0) return 0;
    const auto directions = static_cast<double>(effort.directions_per_view());
    const double all = views * directions;
    double variance = 1 / all;
    const auto add = [&](double factor) { variance = std::max(variance, factor * (1 - factor)); };
    for (const double share : {row.escaped, row.backface, row.blocked}) add(share);
    // A product shows no entries, and so must allow for the worst.
    if (row.columns.size() != row.factors.size()) add(0.5);
    for (const double factor : row.factors.first(row.columns.size())) add(factor);

    // Even points beat random ones by a power of how many fall on an entry: a quarter in two dimensions, an
    // eighth in four.
    const auto gain = [&](double points, double power) {
        return std::pow(std::max(points * variance, 1.0), -2 * power);
    };
    double squared = variance / all * gain(is_drawn ? directions : all, 0.25);
    if (!job.receivers().are_sensors()) {
        double cells = 0;
        for (const std::uint32_t patch : job.receivers().patches_of(row.index))
            cells += static_cast<double>(job.geometry().cells_of(patch).size());
        if (!is_drawn) squared = variance / all * gain(all / cells, 0.125);
        // The view also differs among the places that are looked from.
        const double places = is_drawn ? views : all / 256;
        if (is_drawn || places < cells)
            squared += 0.1 * variance * std::pow(std::max(places, 1.0), places < 4 * cells ? -1.25 : -1.75);
    }
    return std::min(std::sqrt(2 * std::log(20 * static_cast<double>(job.receivers().size())) * squared), 1.0);
}

}  // namespace nusselt
