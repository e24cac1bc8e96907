#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// The triangles that stand still, or those of one body, in the order of drawing. Neighbours in space are
/// drawn together, which keeps the framebuffer's cache warm. A run has the same places as in the geometry's
/// mesh.
struct TriangleRun {
    explicit TriangleRun(const Geometry& geometry) : order(geometry.tree.order()) {}
    explicit TriangleRun(const Body& body)
        : first(body.first_triangle), order(body.tree.order()), is_visible(body.is_visible) {}

    /// The number in the mesh of the one that is drawn at `first` + i.
    [[nodiscard]] std::size_t triangle(std::size_t i) const { return first + order[i]; }

    std::size_t first = 0;
    std::span<const std::uint32_t> order;
    bool is_visible = true;
};

inline std::vector<TriangleRun> drawing_order(const Geometry& geometry) {
    std::vector<TriangleRun> runs{TriangleRun(geometry)};
    for (const Body& body : geometry.bodies) runs.emplace_back(body);
    return runs;
}

}  // namespace nusselt
