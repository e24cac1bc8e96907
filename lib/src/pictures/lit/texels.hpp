// Triangles on a grid of texels.
#pragma once

#include "geometry/vector.hpp"

#include <unordered_set>

namespace nusselt::pictures {

/// In texels, from the top left.
using FlatTriangle = std::array<Vec2, 3>;

/// Twice the area of a triangle in the map, with a sign.
inline double turn_of(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

inline double area_of(const FlatTriangle& corners) {
    return std::abs(turn_of(corners[0], corners[1], corners[2])) / 2;
}

/// Calls `visit(y, first, end)` for each row of the texels whose middles are within `reach` of the triangle,
/// along both axes. With a reach of one, those are all that bilinear filtering reads.
template <typename Visit>
void for_rows_near(const FlatTriangle& corners, double reach, const Visit& visit) {
    const auto first_within = [reach](double low) { return static_cast<int>(std::ceil(low - reach - 0.5)); };
    const auto end_within = [reach](double high) { return static_cast<int>(std::floor(high + reach + 0.5)); };
    const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    for (int y = first_within(top); y < end_within(bottom); ++y) {
        double left = std::numeric_limits<double>::infinity();
        double right = -left;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec2& from = corners[i];
            const Vec2& to = corners[(i + 1) % 3];
            const double low = std::max(y + 0.5 - reach, std::min(from.y, to.y));
            const double high = std::min(y + 0.5 + reach, std::max(from.y, to.y));
            if (low > high) continue;
            for (const double level : {low, high}) {
                const double x =
                    from.y == to.y ? from.x : glm::mix(from.x, to.x, (level - from.y) / (to.y - from.y));
                left = std::min(left, x);
                right = std::max(right, x);
            }
        }
        if (left <= right) visit(y, first_within(left), end_within(right));
    }
}

template <typename Visit>
void for_texels_near(const FlatTriangle& corners, double reach, const Visit& visit) {
    for_rows_near(corners, reach, [&](int y, int first, int end) {
        for (int x = first; x < end; ++x) visit(x, y);
    });
}

/// The texels whose middles lie in some triangle.
class Occupancy {
public:
    /// Returns false, and takes none, if one of them is taken.
    bool take(const FlatTriangle& corners);

private:
    std::unordered_set<std::int64_t> taken_;
    std::vector<std::int64_t> covered_;
};

/// The shares of the corners in the triangle's nearest point.
Vec nearest_shares(const FlatTriangle& corners, const Vec2& point);

template <typename Point>
Point blend(const std::array<Point, 3>& corners, const Vec& shares) {
    return shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2];
}

}  // namespace nusselt::pictures
