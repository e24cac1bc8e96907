#pragma once

#include "geometry/triangle_mesh.hpp"

namespace nusselt {

/// A triangle, ready to be compared with many.
class PlanarTriangle {
public:
    PlanarTriangle(const TrianglePoints& points, const Tolerance& tolerance)
        : points_(points), normal_(glm::normalize(area_vector(points))), reach_(tolerance.at(points)) {}

    [[nodiscard]] const TrianglePoints& points() const { return points_; }
    [[nodiscard]] const Vec& normal() const { return normal_; }
    [[nodiscard]] double reach() const { return reach_; }

    /// Whether the two lie in one plane and share some area.
    [[nodiscard]] bool coincides_with(const PlanarTriangle& other) const {
        constexpr double parallel_cosine = 0.999;
        const double reach = std::min(reach_, other.reach_);
        return std::abs(glm::dot(normal(), other.normal())) > parallel_cosine &&
               (carries(other, reach) || other.carries(*this, reach)) && !has_edge_that_parts(other, reach) &&
               !other.has_edge_that_parts(*this, reach);
    }

private:
    [[nodiscard]] bool carries(const PlanarTriangle& other, double reach) const {
        const auto height = [&](std::size_t corner) {
            return std::abs(glm::dot(other.points_[corner] - points_[0], normal_));
        };
        return std::max({height(0), height(1), height(2)}) <= reach;
    }

    [[nodiscard]] bool has_edge_that_parts(const PlanarTriangle& other, double reach) const {
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec inward = glm::cross(normal(), points_[(i + 1) % 3] - points_[i]);
            const auto depth = [&](std::size_t corner) {
                return glm::dot(inward, other.points_[corner] - points_[i]);
            };
            const double deepest = std::max({depth(0), depth(1), depth(2)});
            if (deepest <= 0 || deepest <= reach * glm::length(inward)) return true;
        }
        return false;
    }

    TrianglePoints points_;
    Vec normal_;
    double reach_;
};

}  // namespace nusselt
