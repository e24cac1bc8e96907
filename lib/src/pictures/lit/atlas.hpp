#pragma once

#include "pictures/lit/charts.hpp"
#include "pictures/lit/shader.hpp"

namespace nusselt::pictures {

/// Texels around each chart that repeat its edge, so that filtering takes nothing from its neighbours.
constexpr int default_padding = 2;

/// Where the sides of a shading scene's triangles lie in a lightmap.
struct Atlas {
    int width = 0;
    int height = 0;
    int padding = 0;
    std::vector<MappedTriangle> triangles;
};

/// Cuts what is shown into nearly flat charts, and packs them. Throws Error (bad_input) if that is too large.
Atlas lay_out_charts(const Geometry& geometry, double texel_density, int padding = default_padding);

/// By the mesh's lightmap coordinates. Nothing if faces overlap in them, lack them, or lie outside the map.
std::optional<Atlas> adopt_layout(const radiosity::ShadingScene& shading, int side, int padding);

}  // namespace nusselt::pictures
