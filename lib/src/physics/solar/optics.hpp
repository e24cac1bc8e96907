#pragma once

#include "scene/scene_data.hpp"

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// What each face does with sunlight.
class Optics {
public:
    /// Throws Error (bad_input).
    Optics(const SceneData& scene, const SolarOptions& options);

    /// Of each patch.
    [[nodiscard]] std::vector<float> reflectance_in(const Geometry& geometry) const;

    [[nodiscard]] bool has_glass() const;
    /// For each triangle of the scene, however it is cut, as Shade has it.
    [[nodiscard]] std::vector<float> transmittance_in(const Geometry& geometry) const;

    [[nodiscard]] std::span<const float> transmittance_of_faces() const { return transmittance_; }

    // For these two, each patch must lie all under the same faces, as those of a PatchMesh do.
    [[nodiscard]] SpecularSurfaces specular_in(const Geometry& geometry) const;
    /// What a ray that stops on each patch brings back, for each unit of light on that.
    [[nodiscard]] std::vector<float> returned_by_patches(const Geometry& geometry) const;

private:
    // For each triangle, the face that says what passes it. Empty if all are opaque.
    [[nodiscard]] std::vector<std::uint32_t> deciding_faces(const Geometry& geometry) const;

    std::vector<float> transmittance_;  // For one crossing, as Specular::passed.
    std::vector<float> reflectance_;
    std::vector<bool> is_sheet_;
};

}  // namespace nusselt::solar
