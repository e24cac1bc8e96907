#include "projection/sky.hpp"

#include "util/fail.hpp"

#include <numbers>

namespace nusselt {

namespace {
constexpr std::array<std::uint32_t, 7> tregenza_bands{30, 30, 24, 24, 18, 12, 6};

}  // namespace

Sky::Sky(SkyDome dome, UpAxis up_axis, double north_degrees) : band_starts{1} {
    const int m = dome.subdivisions;
    if (m < 1 || m > most_sky_subdivisions) {
        fail(ErrorCode::bad_input, "a Reinhart dome has 1 to {} subdivisions, not {}", most_sky_subdivisions,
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

}  // namespace nusselt
