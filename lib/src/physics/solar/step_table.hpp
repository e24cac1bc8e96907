#pragma once

#include "job/shade.hpp"
#include "physics/solar/sky_light.hpp"

namespace nusselt::solar {

/// Spreads a row's light over the steps of the weather.
class StepTable {
public:
    /// The arguments must outlive this. Throws Error (bad_input) if memory is short.
    StepTable(const Daylight& light, const Shade& shade);

    /// The bins of the row are the patches' and then each sun's. `reflected` is as in Reflections, or empty.
    std::span<const Irradiation> steps_of(const Row& row, std::span<const float> reflected);

private:
    void add_reflections(std::span<const float> reflected);

    const Daylight& daylight_;
    const Shade& shade_;
    std::vector<std::vector<double>> exitances_;
    std::vector<Irradiation> steps_;
};

}  // namespace nusselt::solar
