#pragma once

#include "pictures/lit/shader.hpp"
#include "pictures/lit/texels.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// The triangles that one lightmap holds.
struct LightmapPage {
    struct Piece {
        std::uint32_t face;
        TrianglePoints points;
        Vec normal;  ///< Of the side that is lit.
        FlatTriangle corners;
        std::optional<std::uint32_t> triangle{};  ///< Of the shading scene, if it is one of those.
        bool is_back = false;                     ///< Of a two-sided face.
    };

    int width = 0;
    int height = 0;
    int padding = 0;
    std::vector<Piece> pieces{};
    bool fills_gaps = false;  ///< Texels beyond the padding repeat the nearest chart, and are not black.
};

enum class Quantity { irradiance, radiosity };

/// A texel that bilinear filtering would read on both sides of a wall gets the light of the darker.
Image paint(const Shader& shader, const LightmapPage& page, Quantity quantity,
            const LightmapOptions& options);

}  // namespace nusselt::pictures
