#include "pictures/lit/texels.hpp"

namespace nusselt::pictures {

bool Occupancy::take(const FlatTriangle& corners) {
    const double whole = turn_of(corners[0], corners[1], corners[2]);
    covered_.clear();
    for_texels_near(corners, 0.01, [&](int x, int y) {
        const Vec2 middle(x + 0.5, y + 0.5);
        const auto share = [&](std::size_t i) {
            return turn_of(corners[i], corners[(i + 1) % 3], middle) / whole;
        };
        if (share(0) > 1e-4 && share(1) > 1e-4 && share(2) > 1e-4)
            covered_.push_back(std::int64_t{y} * (std::int64_t{1} << 32) + x);
    });
    if (std::any_of(covered_.begin(), covered_.end(),
                    [&](std::int64_t texel) { return taken_.contains(texel); }))
        return false;
    taken_.insert(covered_.begin(), covered_.end());
    return true;
}

Vec nearest_shares(const FlatTriangle& corners, const Vec2& point) {
    const Vec inside = Vec(turn_of(corners[1], corners[2], point), turn_of(corners[2], corners[0], point),
                           turn_of(corners[0], corners[1], point)) /
                       turn_of(corners[0], corners[1], corners[2]);
    if (is_finite(inside) && std::min({inside.x, inside.y, inside.z}) >= 0) return inside;
    Vec best(1, 0, 0);
    double min_distance = glm::distance(corners[0], point);
    for (int i = 0; i < 3; ++i) {
        const Vec2 edge = corners[(i + 1) % 3] - corners[i];
        const double along = std::clamp(glm::dot(point - corners[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
        const double distance = glm::distance(corners[i] + along * edge, point);
        if (!(distance < min_distance)) continue;
        min_distance = distance;
        best = Vec(0);
        best[i] = 1 - along;
        best[(i + 1) % 3] = along;
    }
    return best;
}

}  // namespace nusselt::pictures
