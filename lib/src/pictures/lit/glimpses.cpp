#include "pictures/lit/glimpses.hpp"

namespace nusselt::pictures {

namespace {

constexpr int max_mirrorings = 12;
constexpr double least_weight = 3e-3;

void follow(const radiosity::ShadingScene& shading, const radiosity::ShadingScene::Ray& ray, Backs backs,
            Vec weight, int mirrorings, std::vector<Glimpse>& glimpses) {
    const auto& [origin, direction] = ray;
    for (auto hit = shading.caster.first_hit(origin, direction); hit;
         hit = shading.caster.next_hit(origin, direction, *hit)) {
        const bool is_shown = shown_patch(shading.geometry(), hit->triangle, !hit->on_front) != no_patch;
        if (!is_shown && backs == Backs::invisible && !shading.passes_light(hit->triangle)) continue;
        const Spot spot = spot_at(shading.geometry(), *hit, origin + hit->distance * direction);
        const auto [passed, mirrored, opacity] = shading.scatter_at(*hit, spot.point, direction);
        if (is_shown && opacity > 0) glimpses.push_back({spot, direction, opacity * weight, mirrorings > 0});
        // A camera sees into a room from outside, but a mirror does not see out of it.
        if (mirrorings < max_mirrorings && glm::length(weight * mirrored) > least_weight)
            follow(shading, shading.mirrored_at(*hit, spot.point, direction), Backs::black, weight * mirrored,
                   mirrorings + 1, glimpses);
        weight *= passed;
        if (glm::length(weight) < least_weight) return;
    }
    glimpses.push_back({{}, direction, weight, mirrorings > 0});
}

}  // namespace

Spot spot_at(const Geometry& geometry, const Hit& hit, const Vec& point) {
    const TrianglePoints corners = geometry.mesh.points(geometry.mesh.triangles[hit.triangle]);
    Vec shares = glm::max(barycentric(corners, point), 1e-5);
    shares /= glm::dot(shares, Vec(1));
    return {hit.triangle, !hit.on_front,
            shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2]};
}

void find_glimpses(const radiosity::ShadingScene& shading, const radiosity::ShadingScene::Ray& ray,
                   Backs backs, std::vector<Glimpse>& glimpses) {
    glimpses.clear();
    follow(shading, ray, backs, Vec(1), 0, glimpses);
}

}  // namespace nusselt::pictures
