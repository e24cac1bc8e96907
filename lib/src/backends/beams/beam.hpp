#pragma once

#include "backends/beams/sobol.hpp"

#include <glm/vec3.hpp>

namespace nusselt::rays {

/// Rays of equal weight from one flat cell, laid out as kernels/cl/bvh.cl reads them.
///
/// Each ray is a point of SortedSobol. Its first two coordinates are mapped to the disc and lifted to the
/// hemisphere (Nusselt's analogue); the others, u and v, give it an origin of its own.
struct Beam {
    glm::vec3 corner{};
    std::uint32_t cell_rays = 0;  ///< A cell with many rays is shared among several beams.
    glm::vec3 edge_u{};
    std::uint32_t first_ray = 0;
    glm::vec3 edge_v{};
    std::uint32_t end_ray = 0;
    glm::vec3 normal{};
    /// Origins are corner + u edge_u + v edge_v; on a triangle, corner + sqrt(u) (edge_u + v edge_v).
    std::uint32_t is_triangle = 0;
    glm::vec3 tangent{};
    std::uint32_t weight = 0;  ///< Of each ray, within its row.
    glm::uvec4 scramble{};     ///< Random bits that every point is flipped by.
    std::uint32_t stamp = 0;   ///< Set for the device, within a batch.
    std::array<std::uint32_t, 3> unused{};

    [[nodiscard]] std::uint32_t tally() const { return end_ray - first_ray; }
};
static_assert(sizeof(Beam) == 112);

/// On an edge, rounding decides between the faces that meet there, hidden ones too. So a ray that lands
/// within this share of a triangle from its edge is traced again, with its point on the square nudged.
constexpr float edge_margin = 2e-5F;
constexpr float nudge_scale = 0.999F;
constexpr float nudge_x = 4.3e-4F;
constexpr float nudge_y = -7.1e-4F;

}  // namespace nusselt::rays
