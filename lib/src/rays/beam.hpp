#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>

namespace nusselt::rays {

/// Rays of equal weight from one flat cell, laid out as kernels/cl/trace.cl reads them.
///
/// Directions are a shifted grid, mapped to the disc and lifted to the hemisphere (Nusselt's analogue), so
/// neighbours on the grid are coherent. Each ray has an origin of its own, from a lattice over the grid's
/// coordinates, so that any small bundle of directions starts from all over the cell.
struct Beam {
    glm::vec3 corner{};
    std::uint32_t width = 0;  ///< Of the grid.
    glm::vec3 edge_u{};
    std::uint32_t height = 0;
    glm::vec3 edge_v{};
    /// Origins are corner + u edge_u + v edge_v; on a triangle, corner + sqrt(u) (edge_u + v edge_v).
    std::uint32_t is_triangle = 0;
    glm::vec3 normal{};
    std::uint32_t first_line = 0;  ///< A large grid is shared among several beams, by lines.
    glm::vec3 tangent{};
    std::uint32_t end_line = 0;
    std::array<std::uint32_t, 4> shifts{};  ///< Of x, y, u and v, out of 2^32.
    std::uint32_t weight = 0;               ///< Of each ray, within its row.
    std::uint32_t first_tile = 0;           ///< These two are set for the device, within a batch.
    std::uint32_t stamp = 0;
    std::uint32_t unused = 0;

    [[nodiscard]] std::uint32_t tally() const { return width * (end_line - first_line); }
};
static_assert(sizeof(Beam) == 112);

/// How u and v move, out of 2^32, with each step in x and in y. Found by a search for the matrix whose low
/// harmonics in (u, v) lie farthest from any smooth function of (x, y).
constexpr std::uint32_t origin_step_ux = 0x90576AF9;
constexpr std::uint32_t origin_step_uy = 0xE1D0C57F;
constexpr std::uint32_t origin_step_vx = 0x68404807;
constexpr std::uint32_t origin_step_vy = 0x8C8D0F09;

/// On an edge, rounding decides between the faces that meet there, hidden ones too. So a ray that lands
/// within this share of a triangle from its edge is traced again, with its point on the square nudged.
constexpr float edge_margin = 2e-5F;
constexpr float nudge_scale = 0.999F;
constexpr float nudge_x = 4.3e-4F;
constexpr float nudge_y = -7.1e-4F;

}  // namespace nusselt::rays
