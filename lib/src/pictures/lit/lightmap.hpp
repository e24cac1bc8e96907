#pragma once

#include "pictures/lit/atlas.hpp"
#include "pictures/lit/painter.hpp"

namespace nusselt::pictures {

/// Throws Error (bad_input) for options that cannot be.
void check_lightmap_options(const LightmapOptions& options);

Atlas choose_atlas(const radiosity::ShadingScene& shading, const LightmapOptions& options,
                   std::vector<std::string>& warnings);

Image paint(const detail::SolutionData& solution, const Atlas& atlas, Quantity quantity,
            const LightmapOptions& options);

}  // namespace nusselt::pictures
