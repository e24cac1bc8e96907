#pragma once

#include <nusselt/mesh.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace nusselt {

using Vec = glm::dvec3;
using Vec2 = glm::dvec2;

inline Vec to_vec(const Vec3& v) {
    return {v[0], v[1], v[2]};
}

inline Vec3 to_array(const Vec& v) {
    return {v.x, v.y, v.z};
}

inline bool is_finite(const Vec& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

inline int largest_axis(const Vec& v) {
    const Vec size = glm::abs(v);
    if (size.x >= size.y && size.x >= size.z) return 0;
    return size.y >= size.z ? 1 : 2;
}

/// A unit vector at right angles to the unit vector `normal`, turned about it by `angle`.
inline Vec tangent_of(const Vec& normal, double angle) {
    const Vec start =
        glm::normalize(glm::cross(std::abs(normal.x) < 0.6 ? Vec(1, 0, 0) : Vec(0, 1, 0), normal));
    return std::cos(angle) * start + std::sin(angle) * glm::cross(normal, start);
}

using TrianglePoints = std::array<Vec, 3>;

/// Along the normal, and as long as the triangle is large.
inline Vec area_vector(const TrianglePoints& p) {
    return 0.5 * glm::cross(p[1] - p[0], p[2] - p[0]);
}

inline double longest_edge(const TrianglePoints& p) {
    const auto square = [](const Vec& edge) { return glm::dot(edge, edge); };
    return std::sqrt(std::max({square(p[1] - p[0]), square(p[2] - p[1]), square(p[0] - p[2])}));
}

struct Box {
    Vec low{std::numeric_limits<double>::infinity()};
    Vec high{-std::numeric_limits<double>::infinity()};

    static Box around(const TrianglePoints& p) {
        return {glm::min(p[0], glm::min(p[1], p[2])), glm::max(p[0], glm::max(p[1], p[2]))};
    }

    void add(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void add(const Vec& point) { add(Box{point, point}); }

    [[nodiscard]] Box grown(double margin) const { return {low - margin, high + margin}; }
    [[nodiscard]] Vec centre() const { return 0.5 * (low + high); }
    [[nodiscard]] Vec size() const { return high - low; }
    [[nodiscard]] bool overlaps(const Box& other) const {
        // Without branches, which would often be mispredicted.
        const Vec gap = glm::max(low - other.high, other.low - high);
        return std::max(std::max(gap.x, gap.y), gap.z) <= 0;
    }
};

}  // namespace nusselt
