#pragma once

#include "scene/scene_data.hpp"
#include "support/support.hpp"

#include <numbers>

namespace nusselt::test {

/// Of the regular polygon in the unit circle.
inline double polygon_area(int corners) {
    return corners * std::sin(2 * std::numbers::pi / corners) / 2;
}

inline double total_area(const Geometry& geometry) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.area;
    return area;
}

/// The edges that are not walked once each way, and by how many times: a sheet's outline, and any cracks.
inline auto open_edges(const Geometry& geometry) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
    for (const Triangle& triangle : geometry.mesh.triangles) {
        for (std::size_t i = 0; i < 3 && triangle.back == no_patch; ++i) {
            const std::uint32_t from = triangle.corners[i];
            const std::uint32_t to = triangle.corners[(i + 1) % 3];
            balance[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    std::erase_if(balance, [](const auto& edge) { return edge.second == 0; });
    return balance;
}

inline double open_length(const Geometry& geometry) {
    double length = 0;
    for (const auto& [ends, surplus] : open_edges(geometry))
        length += std::abs(surplus) *
                  glm::distance(geometry.mesh.vertices[ends.first], geometry.mesh.vertices[ends.second]);
    return length;
}

}  // namespace nusselt::test
