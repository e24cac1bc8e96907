#include "pictures/lens.hpp"

#include "util/fail.hpp"

#include <glm/trigonometric.hpp>

namespace nusselt::pictures {

std::array<Vec, 2> upright_axes(const Vec& forward, const Vec& up) {
    const Vec across = glm::cross(forward, up);
    const Vec right = glm::length(across) > 1e-9 ? glm::normalize(across) : Vec(1, 0, 0);
    return {right, glm::cross(right, forward)};
}

void check_shape(double aspect, double field_of_view) {
    if (!(aspect > 0 && std::isfinite(aspect)))
        fail(ErrorCode::bad_input, "a picture cannot be {} times as wide as high", aspect);
    if (!(field_of_view > 0 && field_of_view < 180))
        fail(ErrorCode::bad_input, "the field of view must be between 0 and 180 degrees, not {}",
             field_of_view);
}

Pinhole::Pinhole(const Geometry& geometry, const Vec& up, const Camera& camera, double aspect)
    : eye_(to_vec(camera.position) - geometry.origin),
      forward_(glm::normalize(to_vec(camera.target) - to_vec(camera.position))) {
    if (!is_finite(forward_))
        fail(ErrorCode::bad_input, "the camera must look at another point than its own");
    if (!(glm::length(eye_) < 1e4 * geometry.size))
        fail(ErrorCode::bad_input, "the camera lies {:g} away from a scene of size {:g}", glm::length(eye_),
             geometry.size);
    check_shape(aspect, camera.field_of_view);
    const double height = 2 * std::tan(glm::radians(camera.field_of_view) / 2);
    const auto [right, top] = upright_axes(forward_, up);
    right_ = aspect * height * right;
    down_ = -height * top;
}

Vec Pinhole::direction_at(const Vec2& place) const {
    return glm::normalize(forward_ + (place.x - 0.5) * right_ + (place.y - 0.5) * down_);
}

Lens::Sight Lens::look(const Vec& direction) const {
    const Geometry& geometry = stage_.geometry();
    Sight sight;
    for (auto hit = stage_.caster.first_hit(eye(), direction); hit; sight.passed_through = true) {
        if (shown_patch(geometry, hit->triangle, !hit->on_front) != no_patch) {
            // Floats have found the triangle. The point is put on it, and just clear of its edges.
            const TrianglePoints corners = geometry.mesh.points(geometry.mesh.triangles[hit->triangle]);
            Vec shares = glm::max(radiosity::barycentric(corners, eye() + hit->distance * direction), 1e-5);
            shares /= glm::dot(shares, Vec(1));
            sight.spot = {hit->triangle, !hit->on_front,
                          shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2]};
            break;
        }
        hit = stage_.caster.next_hit(eye(), direction, *hit);
    }
    return sight;
}

}  // namespace nusselt::pictures
