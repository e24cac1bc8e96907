#pragma once

#include "scene/scene_data.hpp"

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// What each face does with sunlight.
class Optics {
public:
    /// Throws Error (bad_input).
    Optics(const SceneData& scene, const SolarOptions& options);

    [[nodiscard]] double reflectance(std::uint32_t face) const { return reflectance_[face]; }

    /// What passes each triangle of the scene, however it is cut. Empty if all are opaque.
    [[nodiscard]] std::vector<float> transmittance_in(const Geometry& geometry) const;

    [[nodiscard]] std::span<const float> transmittance_of_faces() const { return transmittance_; }

private:
    std::vector<float> transmittance_;  // For one crossing.
    std::vector<float> reflectance_;
    std::vector<bool> is_sheet_;
};

}  // namespace nusselt::solar
