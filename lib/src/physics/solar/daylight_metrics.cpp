#include "physics/solar/daylight_metrics.hpp"

#include "app_support.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "physics/solar/calendar.hpp"

#include <map>
#include <numbers>

namespace nusselt::solar {

namespace {

// In lux, but for the hours and the percentage. All but the first two are from IES LM-83.
constexpr double least_useful = 100;
constexpr double most_useful = 3000;
constexpr double least_direct_sun = 1000;
constexpr double max_direct_sun_hours = 250;
constexpr double least_autonomy = 50;

}  // namespace

DaylightYear::DaylightYear(const Daylight& light, const Weather& weather, const DaylightOptions& options)
    : light_(light), weather_(weather), threshold_(options.threshold), exitances_(light.step_count()) {
    if (!(threshold_ > 0 && threshold_ < 1e9))
        fail(ErrorCode::bad_input, "the threshold must be above 0 lux, not {}", threshold_);
    std::ignore = during(weather, options.schedule);
    for (std::size_t step = 0; step < weather.steps.size(); ++step) {
        if (is_during(weather.steps[step].middle, options.schedule)) scheduled_.push_back(step);
    }
    const std::size_t bytes = sizeof(float) * light.step_count() * light.patches().size();
    if (bytes > available_memory() / 2)
        fail(ErrorCode::bad_input, "the skies of all steps would take {} MiB; use a coarser dome",
             bytes / mebibyte);
    const auto find_sky = [&](std::size_t step) {
        const std::vector<double> exitance = light.exitance_at(step);
        exitances_[step].assign(exitance.begin(), exitance.end());
    };
    parallel_for(exitances_.size(), find_sky, 24);
    for (const Daylight::Sun& sun : light.suns()) {
        const std::uint32_t patch = sun_patches_.emplace_back(light.patch_at(sun.direction));
        sun_exitances_.push_back(
            static_cast<float>(sun.energy * std::numbers::pi / light.patches()[patch].solid_angle()));
    }
}

void DaylightYear::measure(const SensorResponse& response, std::span<float> illuminance,
                           std::span<float> direct_sun, DaylightMetrics& metrics) const {
    const auto in_lux = [&](float exposure, std::size_t step) {
        return 1000 * exposure / static_cast<float>(weather_.steps[step].hours);
    };
    for (std::size_t step = 0; step < exitances_.size(); ++step) {
        const std::vector<float>& exitance = exitances_[step];
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::size_t patch = 0; patch < exitance.size(); ++patch)
            sum += exitance[patch] * response.factors[patch];
        illuminance[step] = in_lux(sum, step);
        direct_sun[step] = 0;
    }
    for (std::size_t sun = 0; sun < sun_patches_.size(); ++sun) {
        const std::size_t step = light_.suns()[sun].step;
        direct_sun[step] = in_lux(response.suns[sun], step);
        illuminance[step] +=
            direct_sun[step] + in_lux(sun_exitances_[sun] * response.reflected[sun_patches_[sun]], step);
    }

    double all = 0;
    for (const std::size_t step : scheduled_) {
        const double hours = weather_.steps[step].hours;
        const double lux = illuminance[step];
        all += hours;
        metrics.mean_illuminance += hours * lux;
        metrics.autonomy += lux >= threshold_ ? hours : 0;
        (lux < least_useful ? metrics.udi_low : lux > most_useful ? metrics.udi_high : metrics.udi) += hours;
        metrics.direct_sun_hours += direct_sun[step] >= least_direct_sun ? hours : 0;
    }
    metrics.mean_illuminance /= all;
    for (double* share : {&metrics.autonomy, &metrics.udi_low, &metrics.udi, &metrics.udi_high})
        *share = 100 * *share / all;
}

void sum_up_grids(DaylightStudy& study, std::span<const std::string> grid_of_row) {
    std::map<std::string, std::size_t> numbers;
    for (std::size_t row = 0; row < study.metrics.size(); ++row) {
        const auto [found, is_new] =
            numbers.try_emplace(grid_of_row.empty() ? "all" : grid_of_row[row], numbers.size());
        if (is_new) study.grids.push_back({found->first});
        DaylightGrid& grid = study.grids[study.row_grids.emplace_back(found->second)];
        const DaylightMetrics& own = study.metrics[row];
        ++grid.sensor_count;
        for (const DaylightColumn& column : daylight_columns) grid.mean.*column.field += own.*column.field;
        grid.sda += own.autonomy >= least_autonomy ? 100 : 0;
        grid.ase += own.direct_sun_hours > max_direct_sun_hours ? 100 : 0;
    }
    for (DaylightGrid& grid : study.grids) {
        const auto count = static_cast<double>(grid.sensor_count);
        for (const DaylightColumn& column : daylight_columns) grid.mean.*column.field /= count;
        grid.sda /= count;
        grid.ase /= count;
    }
}

}  // namespace nusselt::solar
