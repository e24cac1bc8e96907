#pragma once

#include "device/gl/api.hpp"
#include "scene/sky.hpp"

#include <glm/mat3x3.hpp>

namespace nusselt::gl {

/// What kernels/gl/sky.glsl needs before it.
inline std::string sky_defines() {
    return "#define SKY_BANDS " + std::to_string(7 * max_sky_subdivisions + 2) + "\n";
}

/// Describes the sky to the program in use, which includes sky.glsl. Without one, the compass is zero.
inline void set_sky_uniforms(const Sky* sky) {
    enum Location : GLint { compass = 3, band_height = 6, band_starts };
    const glm::mat3 axes = sky != nullptr ? glm::mat3(sky->east, sky->north, sky->up) : glm::mat3(0);
    glUniformMatrix3fv(compass, 1, GL_FALSE, &axes[0][0]);
    if (sky == nullptr) return;
    glUniform1f(band_height, static_cast<float>(sky->band_height));
    glUniform1uiv(band_starts, static_cast<GLsizei>(sky->band_starts.size()), sky->band_starts.data());
}

}  // namespace nusselt::gl
