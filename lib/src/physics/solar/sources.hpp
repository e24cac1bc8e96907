#pragma once

#include "job/shade.hpp"
#include "physics/solar/sky_light.hpp"

namespace nusselt::solar {

/// Daylight as sources over a scene. The bins of the ground and the sky come first, and then the suns'.
class SourcePlan {
public:
    /// With `by_patch`, each patch has a bin; else the ground has one, and the sky another.
    SourcePlan(const Daylight& light, const SceneData& scene, int resolution, bool by_patch,
               std::uint64_t seed);

    [[nodiscard]] std::uint32_t first_sun_bin() const { return first_sun_bin_; }

    // One of these ends the plan.

    Sources with_all_suns();
    /// Each in a bin of its own, with so many directions, which are all the same.
    Sources with_each_sun(std::size_t repeats);
    /// Those within about six degrees become one.
    Sources with_merged_suns();

private:
    const Daylight& daylight_;
    Sky compass_;
    Sources sources_;
    std::uint32_t first_sun_bin_;
};

}  // namespace nusselt::solar
