#pragma once

#include "geometry/face_cutter.hpp"

namespace nusselt {

/// A flat piece of a patch on which views are placed: a convex quad, or a triangle with its first corner
/// repeated at the end. The patch lies on its counter-clockwise side.
struct Cell {
    std::array<Vec, 4> corners;

    Cell(const TriangleMesh& mesh, const Quad& quad)
        : corners{mesh.vertices[quad[0]], mesh.vertices[quad[1]], mesh.vertices[quad[2]],
                  mesh.vertices[quad[3]]} {}

    [[nodiscard]] bool is_triangle() const { return corners[0] == corners[3]; }
    [[nodiscard]] std::span<const Vec> outline() const { return {corners.data(), is_triangle() ? 3U : 4U}; }
    [[nodiscard]] TrianglePoints first_half() const { return {corners[0], corners[1], corners[2]}; }
    [[nodiscard]] TrianglePoints second_half() const { return {corners[0], corners[2], corners[3]}; }

    [[nodiscard]] Vec area_vector() const {
        return 0.5 * glm::cross(corners[2] - corners[0], corners[3] - corners[1]);
    }
    [[nodiscard]] double area() const { return glm::length(area_vector()); }
    [[nodiscard]] Vec normal() const { return glm::normalize(area_vector()); }

    [[nodiscard]] Vec centroid() const {
        const double second_share = glm::length(nusselt::area_vector(second_half())) / area();
        return (corners[0] + corners[2] + glm::mix(corners[1], corners[3], second_share)) / 3.0;
    }

    /// The point at (u, v) of the unit square. On a triangle, u = 0 is the first corner.
    [[nodiscard]] Vec at(const Vec2& uv) const {
        return glm::mix(glm::mix(corners[0], corners[1], uv.x), glm::mix(corners[3], corners[2], uv.x), uv.y);
    }

    /// Area on the cell for each unit of area on the square.
    [[nodiscard]] double stretch(const Vec2& uv) const {
        return glm::length(glm::cross(glm::mix(corners[1] - corners[0], corners[2] - corners[3], uv.y),
                                      glm::mix(corners[3] - corners[0], corners[2] - corners[1], uv.x)));
    }
};

}  // namespace nusselt
