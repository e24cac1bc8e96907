#include "physics/solar/step_table.hpp"

#include "base/fail.hpp"
#include "base/machine.hpp"

#include <numbers>
#include <numeric>

namespace nusselt::solar {

StepTable::StepTable(const Daylight& light, const Shade& shade)
    : daylight_(light), shade_(shade), exitances_(light.step_count()), steps_(light.step_count()) {
    const std::size_t bytes = sizeof(double) * light.step_count() * light.patches().size();
    if (bytes > available_memory())
        fail(ErrorCode::bad_input, "the skies of all steps would take {} MiB; use a coarser dome",
             bytes / mebibyte);
#pragma omp parallel for schedule(dynamic, 24)
    for (std::size_t step = 0; step < exitances_.size(); ++step) exitances_[step] = light.exitance_at(step);
}

std::span<const Irradiation> StepTable::steps_of(const Row& row, std::span<const float> reflected) {
    std::vector<Insolation> bins(row.factors.size() / Insolation::column_count);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin] = bin_of(row, bin);
    for (std::size_t step = 0; step < steps_.size(); ++step) {
        const std::vector<double>& exitance = exitances_[step];
        steps_[step] = {.reflected = exitance.empty() ? 0 : exitance[0] * bins[0].factor};
        double diffuse = 0;
#pragma omp simd reduction(+ : diffuse)
        for (std::size_t patch = 1; patch < exitance.size(); ++patch)
            diffuse += exitance[patch] * bins[patch].factor;
        steps_[step].diffuse = diffuse;
    }
    const Insolation* received = bins.data() + daylight_.patches().size();
    for (const Daylight::Sun& sun : daylight_.suns()) {
        steps_[sun.step].direct = received->energy;
        steps_[sun.step].sun_hours = received->hours;
        steps_[sun.step].sun_hours_in_sight = shade_.hours_in_sight(*received++);
    }
    if (!reflected.empty()) add_reflections(reflected);
    return steps_;
}

// Here the sun is smeared over its patch. That sets only each step's share of a sum that is known better.
void StepTable::add_reflections(std::span<const float> reflected) {
    constexpr double floor = 1e-12;
    const auto factors = reflected.subspan(1);
    std::vector<double> weights(steps_.size());
    for (std::size_t step = 0; step < steps_.size(); ++step) {
        const std::vector<double>& exitance = exitances_[step];
        double weight = 0;
#pragma omp simd reduction(+ : weight)
        for (std::size_t patch = 0; patch < exitance.size(); ++patch)
            weight += exitance[patch] * (factors[patch] + floor);
        weights[step] = weight;
    }
    for (const Daylight::Sun& sun : daylight_.suns()) {
        const std::uint32_t patch = daylight_.patch_at(sun.direction);
        weights[sun.step] += sun.energy * std::numbers::pi / daylight_.patches()[patch].solid_angle() *
                             (factors[patch] + floor);
    }
    const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t step = 0; step < steps_.size() && all > 0; ++step)
        steps_[step].reflected += reflected[0] * weights[step] / all;
}

}  // namespace nusselt::solar
