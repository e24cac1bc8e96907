#pragma once

#include <nusselt/export.h>
#include <nusselt/radiosity.hpp>

namespace nusselt {

struct ProbeOptions {
    int rays = 4096;             ///< From each probe, for the light of surfaces and the sky.
    bool indirect_only = false;  ///< Leaves out what comes straight from lamps, lights and the sun.
};

/// The irradiance at each sensor, in the units of Material::emission. Throws Error (bad_input).
[[nodiscard]] NUSSELT_API std::vector<Rgb> irradiance_at(const Solution& solution,
                                                         std::span<const Sensor> sensors,
                                                         const ProbeOptions& options = {});

/// The radiance that arrives at a point, which is radiosity over pi, in real spherical harmonics up to the
/// second order. They are orthonormal, and positive multiples of 1, y, z, x, xy, yz, 3z^2 - 1, xz and x^2 -
/// y^2, where (x, y, z) is the direction towards the light in the scene's coordinates.
using Harmonics = std::array<Rgb, 9>;

/// Throws Error (bad_input).
[[nodiscard]] NUSSELT_API std::vector<Harmonics> harmonics_at(const Solution& solution,
                                                              std::span<const Vec3> points,
                                                              const ProbeOptions& options = {});

}  // namespace nusselt
