#pragma once

#include "scene/scene_data.hpp"

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// What each face does with sunlight.
class Optics {
public:
    /// For faces that the options do not name. Materials are for visible light, and say little of the sun's.
    enum class Defaults { grey, from_materials };

    /// Throws Error (bad_input).
    Optics(const SceneData& scene, const SolarOptions& options, Defaults defaults = Defaults::grey);

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Of each patch.
    [[nodiscard]] std::vector<float> reflectance_in(const Geometry& geometry) const;

    /// Glass is one too.
    [[nodiscard]] bool has_mirrors() const;
    /// For each triangle of the scene, however it is cut, as Shade has it.
    [[nodiscard]] std::vector<float> transmittance_in(const Geometry& geometry) const;

    [[nodiscard]] std::span<const float> transmittance_of_faces() const { return transmittance_; }

    // For these two, each patch must lie all under the same faces, as those of a PatchMesh do.
    [[nodiscard]] SpecularSurfaces specular_in(const Geometry& geometry) const;
    /// What a ray that stops on each patch brings back, for each unit of light on that.
    [[nodiscard]] std::vector<float> returned_by_patches(const Geometry& geometry) const;

private:
    void take_materials(const SceneData& scene, std::vector<float>& glass);

    std::vector<float> transmittance_;  // For one crossing, as Specular::passed.
    std::vector<float> reflectance_;
    std::vector<float> mirrored_;
    std::vector<bool> is_sheet_;
    std::vector<std::string> warnings_;
};

}  // namespace nusselt::solar
