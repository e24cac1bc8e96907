#pragma once

#include "scene/sky.hpp"

namespace nusselt::solar {

/// The shape of the sky at one time.
class PerezSky {
public:
    /// Direct normal and diffuse horizontal irradiance are in W/m², and the diffuse is above zero.
    PerezSky(SunPosition sun, double direct, double diffuse, int day_of_year);

    /// Radiance in any unit, for a direction given as east, north and up.
    [[nodiscard]] double at(const Vec& direction) const;

private:
    Vec sun_{};
    std::array<double, 5> parameters_{};
};

/// In lumens for each watt.
struct Efficacy {
    double direct = 1;
    double diffuse = 1;
};
Efficacy luminous_efficacy(SunPosition sun, const WeatherStep& step, int day_of_year);

}  // namespace nusselt::solar
