#pragma once

#include "physics/radiosity/direct_light.hpp"
#include "physics/transport/patch_mesh.hpp"

namespace nusselt::radiosity {

using transport::PatchMesh;

/// See RadiosityOptions::refinement. `ambient` is the light that shadows will still have.
PatchMesh cut_into_patches(const ShadingScene& shading, const DirectLight& light, double ambient,
                           int refinement);

}  // namespace nusselt::radiosity
