#pragma once

#include "pictures/lit/shader.hpp"

namespace nusselt::pictures {

/// Texels around each chart that repeat its edge, so that filtering takes nothing from its neighbours.
constexpr int chart_padding = 2;

/// Where the sides of a shading scene's triangles lie in a lightmap.
struct Atlas {
    struct MappedTriangle {
        std::uint32_t triangle;
        bool back;
        std::array<Vec2, 3> corners;  ///< In texels, from the top left.
    };

    int width = 0;
    int height = 0;
    std::vector<MappedTriangle> triangles;
};

/// Cuts what is shown into nearly flat charts, and packs them. Throws Error (bad_input) if that is too large.
Atlas lay_out_charts(const Geometry& geometry, double texel_density);

/// By the mesh's lightmap coordinates. Nothing if faces overlap in them, lack them, or lie outside the map.
std::optional<Atlas> adopt_layout(const radiosity::ShadingScene& shading, int side);

/// Twice the area of a triangle in the map, with a sign.
inline double turn_of(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Calls `visit(x, y)` for each texel within `margin` of the corners' bounds.
template <typename Visit>
void for_texels_near(const std::array<Vec2, 3>& corners, double margin, const Visit& visit) {
    const glm::ivec2 low = glm::floor(glm::min(corners[0], glm::min(corners[1], corners[2])) - margin);
    const glm::ivec2 high = glm::floor(glm::max(corners[0], glm::max(corners[1], corners[2])) + margin);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) visit(x, y);
    }
}

}  // namespace nusselt::pictures
