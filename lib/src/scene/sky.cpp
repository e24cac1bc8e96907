#include "scene/sky.hpp"

#include "base/fail.hpp"

#include <numbers>

namespace nusselt {

namespace {
constexpr std::array<std::uint32_t, 7> tregenza_bands{30, 30, 24, 24, 18, 12, 6};

// atan2 from 0 to 2 pi, in a fraction of its time: Abramowitz and Stegun 4.4.49, good to 2e-8.
double angle_of(double y, double x) {
    const double t = std::min(std::abs(x), std::abs(y)) / std::max({std::abs(x), std::abs(y), 1e-300});
    double sum = 0;
    for (const double term : {0.0028662257, -0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393,
                              -0.1420889944, 0.1999355085, -0.3333314528, 1.0}) {
        sum = sum * (t * t) + term;
    }
    double angle = std::abs(y) > std::abs(x) ? std::numbers::pi / 2 - t * sum : t * sum;
    if (x < 0) angle = std::numbers::pi - angle;
    return y < 0 ? 2 * std::numbers::pi - angle : angle;
}

}  // namespace

Vec compass_direction(SunPosition position) {
    const double azimuth = glm::radians(position.azimuth);
    const double altitude = glm::radians(position.altitude);
    return {std::cos(altitude) * std::sin(azimuth), std::cos(altitude) * std::cos(azimuth),
            std::sin(altitude)};
}

double SkyPatch::level_factor() const {
    return width * (std::cos(2 * low) - std::cos(2 * high)) / (4 * std::numbers::pi);
}

Vec SkyPatch::at(const Vec2& place) const {
    return compass_direction({glm::degrees(azimuth + (place.x - 0.5) * width),
                              glm::degrees(std::asin(glm::mix(std::sin(low), std::sin(high), place.y)))});
}

Vec SkyPatch::middle() const {
    return width > std::numbers::pi
               ? Vec(0, 0, low < 0 ? -1 : 1)
               : compass_direction({glm::degrees(azimuth), glm::degrees((low + high) / 2)});
}

Sky::Sky(SkyDome dome, UpAxis up_axis, double north_degrees, std::uint32_t first_id)
    : band_starts{first_id + 1} {
    const int m = dome.subdivisions;
    if (m < 1 || m > max_sky_subdivisions) {
        fail(ErrorCode::bad_input, "a Reinhart dome has 1 to {} subdivisions, not {}", max_sky_subdivisions,
             m);
    }
    band_height = std::numbers::pi / 2 / (7 * m + 0.5);
    for (int band = 0; band < 7 * m; ++band)
        band_starts.push_back(band_starts.back() + m * tregenza_bands[band / m]);
    band_starts.push_back(band_starts.back() + 1);

    up = up_axis == UpAxis::z ? Vec(0, 0, 1) : Vec(0, 1, 0);
    const Vec x(1, 0, 0);
    const double angle = north_degrees * std::numbers::pi / 180;
    north = std::cos(angle) * glm::cross(up, x) - std::sin(angle) * x;
    east = glm::cross(north, up);
}

std::vector<SkyPatch> Sky::patches() const {
    using std::numbers::pi;
    std::vector<SkyPatch> all{{-pi / 2, 0, 0, 2 * pi}};
    for (std::size_t band = 0; band + 1 < band_starts.size(); ++band) {
        const double low = static_cast<double>(band) * band_height;
        const std::uint32_t count = band_starts[band + 1] - band_starts[band];
        for (std::uint32_t i = 0; i < count; ++i)
            all.push_back({low, std::min(low + band_height, pi / 2), 2 * pi * i / count, 2 * pi / count});
    }
    return all;
}

std::uint32_t Sky::patch_at(const Vec& direction) const {
    const Vec d(glm::dot(direction, east), glm::dot(direction, north), glm::dot(direction, up));
    if (!(d.z > 0)) return ground();
    const auto band = static_cast<std::size_t>(angle_of(d.z, std::sqrt(d.x * d.x + d.y * d.y)) / band_height);
    const std::uint32_t count = band_starts[band + 1] - band_starts[band];
    const auto nearest = static_cast<std::uint32_t>(angle_of(d.x, d.y) * count / std::numbers::pi + 1) / 2;
    return band_starts[band] + (nearest < count ? nearest : 0);
}

}  // namespace nusselt
