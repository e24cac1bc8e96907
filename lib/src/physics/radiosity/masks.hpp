#pragma once

#include "physics/radiosity/shading_scene.hpp"
#include "physics/transport/patch_mesh.hpp"

namespace nusselt::radiosity {

/// The scene of the patches, with the holes of its masks cut out of its triangles, so that every engine sees
/// through them. The patches stay whole. `deciding_faces` is for its triangles.
std::shared_ptr<const SceneData> cut_out_masks(const ShadingScene& shading,
                                               const transport::PatchMesh& patch_mesh,
                                               std::span<const std::uint32_t> deciding_faces);

}  // namespace nusselt::radiosity
