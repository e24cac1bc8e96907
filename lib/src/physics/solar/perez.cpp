// Perez, Seals and Michalsky, "All-weather model for sky luminance distribution", Solar Energy 50(3), 1993.
// Its inputs are held within the limits that Radiance sets.
#include "physics/solar/perez.hpp"

#include <numbers>

namespace nusselt::solar {

namespace {

constexpr std::array clearness_steps{1.065, 1.23, 1.5, 1.95, 2.8, 4.5, 6.2};

// Table 1: for each class of clearness, and each of a to e.
constexpr std::array<std::array<std::array<double, 4>, 5>, 8> perez_table{{
    {{{1.3525, -0.2576, -0.2690, -1.4366},
      {-0.7670, 0.0007, 1.2734, -0.1233},
      {2.8000, 0.6004, 1.2375, 1.0000},
      {1.8734, 0.6297, 0.9738, 0.2809},
      {0.0356, -0.1246, -0.5718, 0.9938}}},
    {{{-1.2219, -0.7730, 1.4148, 1.1016},
      {-0.2054, 0.0367, -3.9128, 0.9156},
      {6.9750, 0.1774, 6.4477, -0.1239},
      {-1.5798, -0.5081, -1.7812, 0.1080},
      {0.2624, 0.0672, -0.2190, -0.4285}}},
    {{{-1.1000, -0.2515, 0.8952, 0.0156},
      {0.2782, -0.1812, -4.5000, 1.1766},
      {24.7219, -13.0812, -37.7000, 34.8438},
      {-5.0000, 1.5218, 3.9229, -2.6204},
      {-0.0156, 0.1597, 0.4199, -0.5562}}},
    {{{-0.5484, -0.6654, -0.2672, 0.7117},
      {0.7234, -0.6219, -5.6812, 2.6297},
      {33.3389, -18.3000, -62.2500, 52.0781},
      {-3.5000, 0.0016, 1.1477, 0.1062},
      {0.4659, -0.3296, -0.0876, -0.0329}}},
    {{{-0.6000, -0.3566, -2.5000, 2.3250},
      {0.2937, 0.0496, -5.6812, 1.8415},
      {21.0000, -4.7656, -21.5906, 7.2492},
      {-3.5000, -0.1554, 1.4062, 0.3988},
      {0.0032, 0.0766, -0.0656, -0.1294}}},
    {{{-1.0156, -0.3670, 1.0078, 1.4051},
      {0.2875, -0.5328, -3.8500, 3.3750},
      {14.0000, -0.9999, -7.1406, 7.5469},
      {-3.4000, -0.1078, -1.0750, 1.5702},
      {-0.0672, 0.4016, 0.3017, -0.4844}}},
    {{{-1.0000, 0.0211, 0.5025, -0.5119},
      {-0.3000, 0.1922, 0.7023, -1.6317},
      {19.0000, -5.0000, 1.2438, -1.9094},
      {-4.0000, 0.0250, 0.3844, 0.2656},
      {1.0468, -0.3788, -2.4517, 1.4656}}},
    {{{-1.0500, 0.0289, 0.4260, 0.3590},
      {-0.3250, 0.1156, 0.7781, 0.0025},
      {31.0625, -14.5000, -46.1148, 55.3750},
      {-7.2312, 0.4050, 13.3500, 0.6234},
      {1.5000, -0.6426, 1.8564, 0.5636}}},
}};

// Table 4 of Perez, Ineichen, Seals, Michalsky and Stewart, Solar Energy 44(5), 1990: for each class, a to d
// of the direct light, and then of the diffuse.
constexpr std::array<std::array<double, 8>, 8> efficacy_table{{
    {57.20, -4.55, -2.98, 117.12, 97.24, -0.46, 12.00, -8.91},
    {98.99, -3.46, -1.21, 12.38, 107.22, 1.15, 0.59, -3.95},
    {109.83, -4.90, -1.71, -8.81, 104.97, 2.96, -5.53, -8.77},
    {110.34, -5.84, -1.99, -4.56, 102.39, 5.59, -13.95, -13.90},
    {106.36, -3.97, -1.75, -6.16, 100.71, 5.94, -22.75, -23.74},
    {107.19, -1.25, -1.51, -26.73, 106.42, 3.83, -36.15, -28.83},
    {105.75, 0.77, -1.26, -34.44, 141.88, 1.90, -53.24, -14.03},
    {101.18, 1.58, -1.10, -8.29, 152.23, 0.35, -45.27, -7.98},
}};

double extraterrestrial_irradiance(int day_of_year) {
    const double angle = 2 * std::numbers::pi * (day_of_year - 1) / 365;
    return 1367 * (1.00011 + 0.034221 * std::cos(angle) + 0.00128 * std::sin(angle) +
                   0.000719 * std::cos(2 * angle) + 0.000077 * std::sin(2 * angle));
}

struct SkyState {
    SkyState(SunPosition sun, double direct, double diffuse, int day_of_year)
        : degrees(std::clamp(90 - sun.altitude, 3.0, 90.0)), zenith(glm::radians(degrees)) {
        const double bend = 1.041 * zenith * zenith * zenith;
        clearness = diffuse > 0 ? ((diffuse + direct) / diffuse + bend) / (1 + bend) : 12;
        const double air_mass = 1 / (std::cos(zenith) + 0.15 * std::pow(93.885 - degrees, -1.253));
        brightness = std::clamp(diffuse * air_mass / extraterrestrial_irradiance(day_of_year), 0.01, 0.6);
        kind = std::upper_bound(clearness_steps.begin(), clearness_steps.end(), clearness) -
               clearness_steps.begin();
    }

    double degrees;  // From the zenith to the sun, and then the same in radians.
    double zenith;
    double clearness;
    double brightness;
    std::size_t kind;
};

}  // namespace

Efficacy luminous_efficacy(SunPosition sun, const WeatherStep& step, int day_of_year) {
    const SkyState sky(sun, step.direct_normal, step.diffuse_horizontal, day_of_year);
    const double water = std::exp(0.07 * std::min(step.dew_point.value_or(11), 35.0) - 0.075);
    const std::array<double, 8>& x = efficacy_table[sky.kind];
    return {
        std::max(x[0] + x[1] * water + x[2] * std::exp(5.73 * sky.zenith - 5) + x[3] * sky.brightness, 0.0),
        x[4] + x[5] * water + x[6] * std::cos(sky.zenith) + x[7] * std::log(sky.brightness)};
}

PerezSky::PerezSky(SunPosition sun, double direct, double diffuse, int day_of_year) {
    const auto [degrees, zenith, clearness, own_brightness, kind] =
        SkyState(sun, direct, diffuse, day_of_year);
    sun_ = compass_direction({sun.azimuth, 90 - degrees});
    const double brightness = std::max(own_brightness, clearness > 1.065 && clearness < 2.8 ? 0.2 : 0);
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const auto [x1, x2, x3, x4] = perez_table[kind][i];
        parameters_[i] = x1 + x2 * zenith + brightness * (x3 + x4 * zenith);
        if (kind == 0 && i == 2)
            parameters_[i] = std::exp(std::pow(brightness * (x1 + x2 * zenith), x3)) - x4;
        if (kind == 0 && i == 3)
            parameters_[i] = -std::exp(brightness * (x1 + x2 * zenith)) + x3 + brightness * x4;
    }
}

double PerezSky::at(const Vec& direction) const {
    const auto [a, b, c, d, e] = parameters_;
    const double cosine = std::clamp(glm::dot(direction, sun_), -1.0, 1.0);
    // Close to the horizon of a fine dome, an odd sky's exponent would overflow.
    const double gradation = 1 + a * std::exp(std::min(b / direction.z, 200.0));
    return std::max(gradation * (1 + c * std::exp(d * std::acos(cosine)) + e * cosine * cosine), 0.0);
}

}  // namespace nusselt::solar
