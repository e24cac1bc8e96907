#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

/// For each cell, whether it is an underside that no light reaches, though rays from it would escape
/// downward: that of a closed object where it stands on another, or one that CityJSON calls a GroundSurface.
std::vector<bool> buried_cells(const SceneData& scene);

}  // namespace nusselt
