#pragma once

#include "physics/solar/sky_light.hpp"

#include <nusselt/daylight.hpp>

namespace nusselt::solar {

/// What reaches one sensor, for each unit of a source's light.
struct SensorResponse {
    std::vector<float> factors;    ///< To each patch of the dome, with all bounces.
    std::vector<float> reflected;  ///< The part of that which surfaces reflect.
    std::vector<float> suns;       ///< What comes straight from each sun, in klx h.
};

/// Turns that into the illuminance in each step, and its metrics. Threads may share it.
class DaylightYear {
public:
    /// The arguments must outlive it. Throws Error (bad_input).
    DaylightYear(const Daylight& light, const Weather& weather, const DaylightOptions& options);

    /// Both spans have a place for each step. It leaves the daylight factor alone.
    void measure(const SensorResponse& response, std::span<float> illuminance, std::span<float> direct_sun,
                 DaylightMetrics& metrics) const;

private:
    const Daylight& light_;
    const Weather& weather_;
    double threshold_;
    std::vector<std::vector<float>> exitances_;  // Of each step; empty in the dark.
    std::vector<std::uint32_t> sun_patches_;
    std::vector<float> sun_exitances_;  // Each spread over its patch.
    std::vector<std::size_t> scheduled_;
};

/// Fills in the grids from the metrics.
void sum_up_grids(DaylightStudy& study, std::span<const std::string> grid_of_row);

}  // namespace nusselt::solar
