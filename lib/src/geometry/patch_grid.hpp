#pragma once

#include "geometry/outline.hpp"

#include <functional>

namespace nusselt {

/// A side of 1 holds ten of 0.1, however it was rounded.
constexpr double spacing_slack = 1 + 1e-6;

/// Equal rectangles over a flat region, in line with whichever of its long edges needs the fewest.
class PatchGrid {
public:
    /// `normal` is of length one. No rectangle has a side longer than `spacing`.
    PatchGrid(const Outline& outline, const Vec& normal, double area, double spacing,
              const VertexPool& vertices);

    /// These may be too large for any integer, and the caller must see to that before it cuts.
    [[nodiscard]] double rectangle_count() const { return counts_.x * counts_.y; }
    /// About how many the region reaches.
    [[nodiscard]] double patch_count() const { return patch_count_; }

    /// It is given the number of a rectangle, row after row, and the rings of what lies in that.
    using Visit = std::function<void(std::uint64_t rectangle, std::vector<Ring> rings)>;

    /// Cuts the region, or a part of it. A vertex within `slack` of a line counts as on it.
    void cut(const Outline& outline, double slack, VertexPool& vertices, const Visit& visit) const;

private:
    using Place = std::array<std::uint64_t, 2>;

    PatchGrid(const Outline& outline, const std::array<Vec, 2>& axes, double area, double spacing,
              const VertexPool& vertices);
    void cut(const Outline& outline, const Place& first, const Place& end, double slack, VertexPool& vertices,
             const Visit& visit) const;

    std::array<Vec, 2> axes_{};
    Vec2 low_{0};
    Vec2 steps_{0};
    Vec2 counts_{1};
    double patch_count_ = 1;
};

/// If the rings are one convex ring, turns that counter-clockwise about `normal`, drops the corners at which
/// it runs straight on to within `slack`, and returns true.
bool simplify_if_convex(std::vector<Ring>& rings, const Vec& normal, double slack,
                        const VertexPool& vertices);

}  // namespace nusselt
