#pragma once

#include "geometry/vector.hpp"

#include <numbers>
#include <span>

namespace nusselt {

/// Lambert's formula: the form factor from an element to the front of a convex polygon, with nothing between.
/// What lies below the element's horizon is left out.
inline double element_factor(const Vec& point, const Vec& normal, std::span<const Vec> polygon) {
    double sum = 0;
    const auto add_edge = [&](const Vec& from, const Vec& to) {
        const Vec across = glm::cross(to, from);
        const double sine = glm::length(across);
        if (sine > 0) sum += std::atan2(sine, glm::dot(from, to)) * glm::dot(across, normal) / sine;
    };
    Vec sets{0};
    Vec rises{0};
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        Vec from = polygon[i] - point;
        Vec to = polygon[(i + 1) % polygon.size()] - point;
        const double a = glm::dot(from, normal);
        const double b = glm::dot(to, normal);
        if (a <= 0 && b <= 0) continue;
        if (a <= 0) from = rises = glm::mix(from, to, a / (a - b));
        if (b <= 0) to = sets = glm::mix(from, to, a / (a - b));
        add_edge(from, to);
    }
    add_edge(sets, rises);
    return std::max(sum, 0.0) / (2 * std::numbers::pi);
}

}  // namespace nusselt
