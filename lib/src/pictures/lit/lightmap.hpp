#pragma once

#include "pictures/lit/atlas.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// Throws Error (bad_input) for options that cannot be.
Atlas choose_atlas(const radiosity::ShadingScene& shading, const LightmapOptions& options,
                   std::vector<std::string>& warnings);

enum class Quantity { irradiance, radiosity };

Image paint(const detail::SolutionData& solution, const Atlas& atlas, Quantity quantity, bool indirect_only);

}  // namespace nusselt::pictures
