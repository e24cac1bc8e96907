#include "pictures/lit/lens.hpp"

#include <glm/trigonometric.hpp>

namespace nusselt::pictures {

Lens::Sight Lens::look(const Vec& direction) const {
    const Geometry& geometry = shading_.geometry();
    Sight sight;
    for (auto hit = shading_.caster.first_hit(eye(), direction); hit; sight.passed_through = true) {
        if (shown_patch(geometry, hit->triangle, !hit->on_front) != no_patch) {
            // Floats have found the triangle. The point is put on it, and just clear of its edges.
            const TrianglePoints corners = geometry.mesh.points(geometry.mesh.triangles[hit->triangle]);
            Vec shares = glm::max(barycentric(corners, eye() + hit->distance * direction), 1e-5);
            shares /= glm::dot(shares, Vec(1));
            sight.spot = {hit->triangle, !hit->on_front,
                          shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2]};
            break;
        }
        hit = shading_.caster.next_hit(eye(), direction, *hit);
    }
    return sight;
}

}  // namespace nusselt::pictures
