#include "physics/solar/sky_light.hpp"

#include "base/fail.hpp"
#include "physics/solar/calendar.hpp"
#include "physics/solar/perez.hpp"

#include <numbers>

namespace nusselt {

namespace solar {

Daylight::Daylight(const Weather& weather, const SolarOptions& options, Unit unit)
    : weather_(weather),
      model_(options.sky_model),
      albedo_(options.albedo),
      subdivision_(options.dome),
      dome_(options.dome, UpAxis::z, 0),
      patches_(dome_.patches()) {
    check(weather);
    if (!(albedo_ >= 0 && albedo_ <= 1))
        fail(ErrorCode::bad_input, "the albedo must be from 0 to 1, not {}", albedo_);
    for (const SkyPatch& patch : patches_) {
        middles_.push_back(patch.middle());
        level_factors_.push_back(patch.level_factor());
    }
    place_suns(unit);
    sum_exitance();
}

void Daylight::place_suns(Unit unit) {
    for (const WeatherStep& step : weather_.steps) {
        const SunPosition& sun = positions_.emplace_back(sun_position(weather_.location, step.middle));
        efficacies_.push_back(unit == Unit::watt ? Efficacy{}
                                                 : luminous_efficacy(sun, step, day_of_year(step.middle)));
        const double energy = efficacies_.back().direct * step.direct_normal * step.hours / 1000;
        if (sun.altitude > 0 && (unit == Unit::watt || energy > 0))
            suns_.push_back({positions_.size() - 1, compass_direction(sun), energy, step.hours});
    }
    std::stable_sort(suns_.begin(), suns_.end(), [&](const Sun& a, const Sun& b) {
        return weather_.steps[a.step].middle.hour < weather_.steps[b.step].middle.hour;
    });
}

// The chunks are fixed, so that the sum is the same on any number of threads.
void Daylight::sum_exitance() {
    constexpr std::size_t chunks = 32;
    std::vector<std::vector<double>> sums(chunks, std::vector<double>(patches_.size()));
    const auto add = [](const std::vector<double>& more, std::vector<double>& sum) {
        for (std::size_t patch = 0; patch < more.size(); ++patch) sum[patch] += more[patch];
    };
#pragma omp parallel for schedule(dynamic)
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
        for (std::size_t step = chunk; step < step_count(); step += chunks)
            add(exitance_at(step), sums[chunk]);
    }
    exitance_.resize(patches_.size());
    for (const std::vector<double>& sum : sums) add(sum, exitance_);
}

std::vector<double> Daylight::exitance_at(std::size_t step) const {
    const WeatherStep& given = weather_.steps[step];
    const double hours = given.hours;
    const double direct = efficacies_[step].direct * given.direct_normal;
    const double diffuse = efficacies_[step].diffuse * given.diffuse_horizontal;
    const double level = diffuse + direct * std::max(compass_direction(positions_[step]).z, 0.0);
    if (level == 0) return {};

    std::vector<double> exitance(patches_.size());
    exitance[0] = albedo_ * level * hours / 1000;
    if (diffuse == 0) return exitance;
    const PerezSky perez(positions_[step], given.direct_normal, given.diffuse_horizontal,
                         day_of_year(given.middle));
    double on_level = 0;
    for (std::size_t patch = 1; patch < exitance.size(); ++patch) {
        const Vec& middle = middles_[patch];
        exitance[patch] = model_ == SkyModel::perez ? perez.at(middle)
                                                    : 1 + (model_ == SkyModel::overcast ? 2 * middle.z : 0);
        on_level += exitance[patch] * level_factors_[patch];
    }
    // With exact form factors, so that open level ground gets just what was measured.
    for (std::size_t patch = 1; patch < exitance.size(); ++patch)
        exitance[patch] = (on_level > 1e-9 ? exitance[patch] / on_level : 1) * diffuse * hours / 1000;
    return exitance;
}

}  // namespace solar

std::vector<double> sky_radiance(const Weather& weather, const SolarOptions& options) {
    std::vector<double> radiance = solar::Daylight(weather, options).exitance();
    for (double& value : radiance) value /= std::numbers::pi;
    return radiance;
}

}  // namespace nusselt
