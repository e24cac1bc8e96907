#include "pictures/camera/camera.hpp"

#include "base/fail.hpp"

namespace nusselt::pictures {

namespace {

// Right and up, for a camera that looks this way and is held upright.
std::array<Vec, 2> upright_axes(const Vec& forward, const Vec& up) {
    const Vec across = glm::cross(forward, up);
    const Vec right = glm::length(across) > 1e-9 ? glm::normalize(across) : Vec(1, 0, 0);
    return {right, glm::cross(right, forward)};
}

}  // namespace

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

Camera Framer::fit(std::span<const Vec> points, const Vec& forward, bool centred) const {
    const auto [right, top] = upright_axes(forward, up);
    const Vec2 slopes = Vec2(aspect, 1) * std::tan(glm::radians(field_of_view) / 2) / margin;
    // Where the four sides of the tightest frustum cross the plane through the origin.
    Vec2 low(std::numeric_limits<double>::infinity());
    Vec2 high = -low;
    Box bounds;
    for (const Vec& point : points) {
        const Vec2 across(glm::dot(point, right), glm::dot(point, top));
        low = glm::min(low, across + slopes * glm::dot(point, forward));
        high = glm::max(high, across - slopes * glm::dot(point, forward));
        bounds.add(point);
    }
    const Vec2 axis =
        centred ? Vec2(glm::dot(bounds.centre(), right), glm::dot(bounds.centre(), top)) : (low + high) / 2.0;
    const Vec2 depths = glm::min(low - axis, axis - high) / slopes;
    const Vec eye = axis.x * right + axis.y * top + std::min(depths.x, depths.y) * forward;
    return {to_array(origin + eye), to_array(origin + eye + glm::distance(eye, bounds.centre()) * forward),
            field_of_view};
}

}  // namespace nusselt::pictures
