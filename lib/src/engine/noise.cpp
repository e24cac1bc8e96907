#include "engine/noise.hpp"

#include <utility>

namespace nusselt {

namespace {

constexpr std::size_t max_targets_gauged = 16;
// Only a direction whose shadow has an edge on a piece is noisy there. Measured on towns.
constexpr double share_with_an_edge = 0.15;
// A face blurs the skyline that a sensor sees sharply, which leaves this much of the variance.
constexpr double skyline_left_by_faces = 0.3;

// Even points beat random ones by a power of how many fall on an entry: a quarter in two dimensions, an
// eighth in four.
double gain_of_even_points(double points, double variance, double power) {
    return std::pow(std::max(points * variance, 1.0), -2 * power);
}

// What the worst of all rows reaches, if each has this variance.
double worst_of_rows(const Job& job, double variance) {
    return std::min(std::sqrt(2 * std::log(20 * static_cast<double>(job.receivers().size())) * variance),
                    1.0);
}

// The sky or the suns, as a row sees them. The shares are of what a surface can receive at most.
struct Sighting {
    double directions = 0;
    double seen = 0;
    double in_front = 0;  // What would be seen if nothing were in the way.

    // Of one sample. What all samples agree on may still have a part that they missed.
    [[nodiscard]] double variance(double samples) const {
        const double hidden = std::max(1 - seen / std::max(in_front, 1e-9), 0.0);
        return std::max(seen * hidden, std::min(1 / samples, 0.25));
    }
};

std::pair<Sighting, Sighting> sight_sky_and_suns(const Job& job, std::span<const Target> targets,
                                                 const Row& row) {
    const Sources& sources = job.shade().sources;
    Sighting sky;
    Sighting suns;
    double hours = 0;
    std::uint32_t next_bin = sources.has_ground ? 1 : 0;
    for (const Sources::Source& source : sources.list) {
        if (sources.has_ground && source.bin == 0) continue;
        Sighting& kind = source.is_sun() ? suns : sky;
        kind.directions += static_cast<double>(source.count);
        hours += source.weight.hours;
        if (std::exchange(next_bin, source.bin + 1) > source.bin) continue;
        const Insolation received = bin_of(row, source.bin);
        kind.seen += source.is_sun() ? job.shade().hours_in_sight(received) : received.factor;
    }
    double area = 0;
    for (std::size_t i = 0; i < targets.size(); i += divide_up(targets.size(), max_targets_gauged)) {
        const Target& target = targets[i];
        const Vec normal = job.receivers().are_sensors() ? job.receivers().sensor(target.place).normal
                                                         : job.cell_of(target).normal();
        area += target.share;
        sky.in_front += target.share * (1 + glm::dot(normal, job.scene().up_vector())) / 2;
        for (const Sources::Source& source : sources.list) {
            if (glm::dot(normal, sources.directions[source.first]) > 0)
                suns.in_front += target.share * source.weight.hours;
        }
    }
    sky.in_front /= area;
    if (hours == 0) return {sky, {}};
    return {sky, {suns.directions, suns.seen / hours, suns.in_front / area / hours}};
}

}  // namespace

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

    const auto gain = [&](double points, double power) {
        return gain_of_even_points(points, variance, power);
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
    return worst_of_rows(job, squared);
}

double estimate_shade_noise(const Job& job, std::size_t number, bool is_drawn, const Row& row) {
    const auto start_of = [&](std::size_t selected) {
        return std::ranges::lower_bound(job.targets(), selected, {}, &Target::row);
    };
    const std::span<const Target> targets(start_of(number), start_of(number + 1));
    if (targets.empty()) return 0;
    const auto [sky, suns] = sight_sky_and_suns(job, targets, row);

    // However many points there are, they all look in the same directions.
    const double of_sky = sky.variance(sky.directions);
    const double of_directions = of_sky / sky.directions * gain_of_even_points(sky.directions, of_sky, 0.25);
    if (job.receivers().are_sensors()) return worst_of_rows(job, of_directions);

    double spread = 0;
    for (const Target& target : targets)
        spread += target.share * target.share / static_cast<double>(target.points);
    const double points = 1 / spread;
    const double points_each = points / static_cast<double>(targets.size());
    const auto of_points = [&](const Sighting& light) {
        const double samples = points * light.directions;
        // Pixels also miss the area of a face that nothing shades.
        const double variance = std::max(light.variance(samples), is_drawn ? light.seen / 4 : 0);
        return std::max(share_with_an_edge, 1 / light.directions) * variance / samples *
               gain_of_even_points(points_each, variance, 0.25);
    };
    return worst_of_rows(job, std::max(skyline_left_by_faces * of_directions + of_points(sky),
                                       suns.directions > 0 ? of_points(suns) : 0));
}

}  // namespace nusselt
