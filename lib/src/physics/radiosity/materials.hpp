// What materials pass and mirror.
#pragma once

#include "scene/appearance.hpp"

#include <nusselt/radiosity.hpp>

namespace nusselt::radiosity {

/// Throws Error (bad_input) for a share below zero, or shares that add up to over one.
void check_shares(const Material& material);

/// Its `specular`, or the `mirror` that stands in for that.
Rgb mirrored_by(const Material& material);

/// Leaves all that it mirrors in `specular`, as the options allow. Returns whether they changed a mirror.
bool settle_shares(Material& material, const RadiosityOptions& options);

/// For one colour. `deciding` is the material that says what passes; see transport::deciding_faces().
Specular specular_of(const Material& own, const Material& deciding, int colour);

/// The share of rays that stop on such a surface and bring light back from it. Glass absorbs all that stop.
inline double diffuse_share(const Specular& surface) {
    const double rest = 1.0 - surface.passed - surface.mirrored;
    return surface.passed < 0 || rest < 1e-6 ? 0 : rest;
}

}  // namespace nusselt::radiosity
