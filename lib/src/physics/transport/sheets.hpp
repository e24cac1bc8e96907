// Which face says what passes, where two lie back to back. `transmittance` is that of each face.
#pragma once

#include "scene/scene_data.hpp"

namespace nusselt::transport {

/// For each face, whether it passes light and is no part of a closed body that does.
std::vector<bool> find_sheets(const SceneData& scene, std::span<const float> transmittance);

/// For each triangle of the scene, however it is cut. Empty if all faces are opaque.
std::vector<std::uint32_t> deciding_faces(const Geometry& geometry, std::span<const float> transmittance,
                                          const std::vector<bool>& is_sheet);

}  // namespace nusselt::transport
