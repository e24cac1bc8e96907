#pragma once

#include "scene/scene_data.hpp"

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// What each face does with sunlight.
struct Optics {
    /// Throws Error (bad_input).
    Optics(const SceneData& scene, const SolarOptions& options);

    std::vector<float> clearness;  ///< What passes one face. Empty if all are opaque.
    std::vector<float> reflectance;
};

}  // namespace nusselt::solar
