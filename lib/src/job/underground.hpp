// The ground is all that escapes downward, so it would also light what lies under a modelled terrain.
#pragma once

#include "job/sampling/receivers.hpp"

namespace nusselt {

/// For each sensor, or else each cell: of its rays that escape downward, the share that start above the
/// terrain. A terrain is opaque, has one side, which faces up, and is much wider than what it covers is deep.
/// `transmittance` is as in Shade.
std::vector<float> shares_above_terrain(const SceneData& scene, const Receivers& receivers,
                                        std::span<const float> transmittance, std::uint64_t seed);

}  // namespace nusselt
