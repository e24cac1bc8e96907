#pragma once

#include "geometry/vector.hpp"

#include <nusselt/engine.hpp>
#include <nusselt/weather.hpp>

#include <vector>

namespace nusselt {

constexpr int max_sky_subdivisions = 32;

/// As east, north and up.
Vec compass_direction(SunPosition position);

/// The bounds of a patch, in radians.
struct SkyPatch {
    double low;
    double high;
    double azimuth;  ///< Of its middle.
    double width;

    [[nodiscard]] double solid_angle() const { return width * (std::sin(high) - std::sin(low)); }
    /// Its form factor from open level ground, if it is no ground itself.
    [[nodiscard]] double level_factor() const;
    /// These two are east, north and up. The unit square is laid over the patch with even solid angle.
    [[nodiscard]] Vec at(const Vec2& place) const;
    [[nodiscard]] Vec middle() const;
};

/// A dome set over a scene. Patch 0 is the ground; then come the bands from the horizon up, each clockwise
/// from the patch centred on north; the cap is last.
struct Sky {
    /// Throws Error (bad_input) for a dome that does not exist.
    /// All numbers of patches are raised by `first_id`.
    Sky(SkyDome dome, UpAxis up_axis, double north_degrees, std::uint32_t first_id = 0);

    [[nodiscard]] std::uint32_t patch_count() const { return band_starts.back() - ground(); }
    [[nodiscard]] std::uint32_t ground() const { return band_starts.front() - 1; }

    /// The patch that a direction of any length points to.
    [[nodiscard]] std::uint32_t patch_at(const Vec& direction) const;

    [[nodiscard]] std::vector<SkyPatch> patches() const;
    /// From east, north and up.
    [[nodiscard]] Vec in_scene(const Vec& compass) const {
        return compass.x * east + compass.y * north + compass.z * up;
    }

    Vec east{};
    Vec north{};
    Vec up{};
    double band_height = 0;                  ///< In radians. The cap is a band of half that.
    std::vector<std::uint32_t> band_starts;  ///< The first patch of each band and the cap, then the end.
};

}  // namespace nusselt
