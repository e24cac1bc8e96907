#pragma once

#include "radiosity/direct_light.hpp"

namespace nusselt::radiosity {

/// A stage cut into the solver's patches.
struct Patchwork {
    std::shared_ptr<const SceneData> scene;
    std::vector<std::uint32_t> parents;  ///< For each patch, the stage's. Blockers come last.
    std::size_t row_count = 0;           ///< The patches that are no blockers.
};

/// Into about `fewest` or more, and no coarser than the scene's own.
Patchwork cut_evenly(const SceneData& scene, std::size_t fewest);

/// See RadiosityOptions::refinement. `ambient` is the light that shadows will still have.
Patchwork cut_into_patches(const Stage& stage, const DirectLight& light, double ambient, int refinement);

}  // namespace nusselt::radiosity
