#pragma once

#include "base/non_copyable.hpp"
#include "device/embree/ray_caster.hpp"
#include "scene/appearance.hpp"

namespace nusselt::radiosity {

/// The scene as it was given, with the backs of its two-sided materials, ready for shadows and colours.
struct ShadingScene : NonCopyable {
    ShadingScene(const std::shared_ptr<const SceneData>& given, std::vector<Material> its_materials);

    [[nodiscard]] const Geometry& geometry() const { return scene->geometry; }
    [[nodiscard]] Vec up() const { return scene->up_vector(); }

    std::vector<Material>
        materials;  ///< For their maps and sides. Colours come from each solution's lighting.
    std::shared_ptr<const SceneData> scene;
    Appearance appearance;
    embree::RayCaster caster;
    std::vector<Vec> emission_tints;  ///< The mean over each patch.
};

}  // namespace nusselt::radiosity
