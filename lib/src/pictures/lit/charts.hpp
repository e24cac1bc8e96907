#pragma once

#include "geometry/triangle_mesh.hpp"
#include "pictures/lit/texels.hpp"

#include <functional>

namespace nusselt::pictures {

/// A side of a triangle of a mesh, in a lightmap.
struct MappedTriangle {
    std::uint32_t triangle;
    bool back;
    FlatTriangle corners;
};

struct Chart {
    std::vector<MappedTriangle> triangles;  ///< Their bounds begin at the origin.
    Vec2 size{0};                           ///< It is at least as wide as high.
};

/// Cuts the sides that are wanted into nearly flat charts, at so many texels for each unit of length.
std::vector<Chart> make_charts(const TriangleMesh& mesh, double density,
                               const std::function<bool(std::uint32_t triangle, bool back)>& is_wanted);

}  // namespace nusselt::pictures
