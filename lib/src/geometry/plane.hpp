#pragma once

#include "geometry/vector.hpp"

namespace nusselt {

/// A plane with 2-D coordinates. They come from dropping an axis, which rounds nothing.
class Plane {
public:
    Plane(const Vec& point, const Vec& normal)
        : point_(point),
          normal_(glm::normalize(normal)),
          dropped_(largest_axis(normal)),
          u_((dropped_ + 1) % 3),
          v_((dropped_ + 2) % 3) {}
    explicit Plane(const TrianglePoints& points) : Plane(points[0], area_vector(points)) {}

    [[nodiscard]] const Vec& normal() const { return normal_; }
    [[nodiscard]] double height_of(const Vec& p) const { return glm::dot(p - point_, normal_); }

    /// Whether what runs counter-clockwise about the normal runs clockwise in 2-D.
    [[nodiscard]] bool mirrors() const { return normal_[dropped_] < 0; }
    [[nodiscard]] Vec2 project(const Vec& p) const { return {p[u_], p[v_]}; }

    [[nodiscard]] Vec lift(const Vec2& p) const {
        Vec lifted = point_;
        lifted[u_] = p.x;
        lifted[v_] = p.y;
        lifted[dropped_] -= height_of(lifted) / normal_[dropped_];
        return lifted;
    }

private:
    Vec point_;
    Vec normal_;
    int dropped_;
    int u_;
    int v_;
};

/// How far `point` lies inside the edge from a to b of a polygon that runs counter-clockwise about `normal`.
inline double inside_by(const Vec& a, const Vec& b, const Vec& normal, const Vec& point) {
    return glm::dot(glm::cross(normal, b - a), point - a) / glm::distance(a, b);
}

/// The same, for the nearest edge of a triangle; negative outside it.
inline double inside_by(const TrianglePoints& p, const Vec& normal, const Vec& point) {
    return std::min({inside_by(p[0], p[1], normal, point), inside_by(p[1], p[2], normal, point),
                     inside_by(p[2], p[0], normal, point)});
}

}  // namespace nusselt
