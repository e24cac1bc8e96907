#include "navigator.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace nusselt::view {

namespace {

glm::dvec3 position_of(const DisplayMesh::Corner& corner) {
    return glm::make_vec3(corner.position.data());
}

glm::dvec3 rotated(const glm::dvec3& vector, double angle, const glm::dvec3& axis) {
    return glm::rotate(glm::dmat4(1), angle, axis) * glm::dvec4(vector, 0);
}

}  // namespace

void Navigator::start(const Camera& camera, const DisplayMesh& mesh, UpAxis up) {
    const glm::dvec3 origin = glm::make_vec3(mesh.origin.data());
    eye_ = glm::make_vec3(camera.position.data()) - origin;
    target_ = glm::make_vec3(camera.target.data()) - origin;
    up_ = up == UpAxis::y ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1);
    field_of_view_ = glm::radians(camera.field_of_view);
    size_ = 0;
    for (const DisplayMesh::Corner& corner : mesh.corners)
        size_ = std::max(size_, 2 * glm::length(position_of(corner)));
}

glm::dvec3 Navigator::ahead() const {
    return glm::normalize(target_ - eye_);
}

glm::dvec3 Navigator::right() const {
    const glm::dvec3 across = glm::cross(ahead(), up_);
    return glm::length(across) > 1e-9 ? glm::normalize(across) : glm::dvec3(1, 0, 0);
}

void Navigator::turn(const glm::dvec2& drag, bool walking) {
    const glm::dvec2 angles = -drag * (walking ? field_of_view_ : 3.0);
    const double tilt = std::asin(std::clamp(glm::dot(ahead(), up_), -1.0, 1.0));
    const glm::dvec3 gaze = rotated(
        rotated(target_ - eye_, std::clamp(tilt + angles.y, -1.55, 1.55) - tilt, right()), angles.x, up_);
    walking ? target_ = eye_ + gaze : eye_ = target_ - gaze;
}

void Navigator::pan(const glm::dvec2& drag) {
    const double height = 2 * std::tan(field_of_view_ / 2) * glm::distance(eye_, target_);
    const glm::dvec3 shift = height * (drag.y * glm::cross(right(), ahead()) - drag.x * right());
    eye_ += shift;
    target_ += shift;
}

void Navigator::zoom(double clicks) {
    eye_ = target_ - ahead() * std::clamp(glm::distance(eye_, target_) * std::pow(0.88, clicks), 1e-4 * size_,
                                          100 * size_);
}

void Navigator::walk(const glm::dvec3& way, double seconds) {
    const glm::dvec3 shift =
        0.25 * size_ * seconds * (way.x * right() + way.y * up_ + way.z * glm::cross(up_, right()));
    eye_ += shift;
    target_ += shift;
}

glm::mat4 Navigator::transform(double aspect) const {
    const double distance = glm::length(eye_);
    const double near = std::max(1e-3 * size_, 0.9 * (distance - size_ / 2));
    return glm::perspective(field_of_view_, aspect, near, distance + size_) *
           glm::lookAt(eye_, target_, glm::cross(right(), ahead()));
}

glm::dvec3 Navigator::carry(const glm::dvec3& point, const glm::dvec2& drag, bool upward) const {
    const double height = 2 * std::tan(field_of_view_ / 2) * std::abs(glm::dot(point - eye_, ahead()));
    return height * (drag.x * right() - drag.y * (upward ? up_ : glm::cross(up_, right())));
}

// Möller and Trumbore's test, on every front.
std::optional<Navigator::Pick> Navigator::pick(const DisplayMesh& mesh, std::span<const glm::vec4> shifts,
                                               const glm::dvec2& place, double aspect) const {
    const glm::dvec3 ray = ahead() + std::tan(field_of_view_ / 2) * (place.x * aspect * right() +
                                                                     place.y * glm::cross(right(), ahead()));
    std::optional<Pick> picked;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
        const glm::dvec3 first = position_of(mesh.corners[i]);
        const glm::dvec3 u = position_of(mesh.corners[i + 1]) - first;
        const glm::dvec3 v = position_of(mesh.corners[i + 2]) - first;
        const std::uint32_t object = mesh.corners[i].object;
        const glm::dvec3 to_eye =
            eye_ - first - (object < shifts.size() ? glm::dvec3(shifts[object]) : glm::dvec3(0));
        const double facing = -glm::dot(ray, glm::cross(u, v));
        const glm::dvec3 swept = glm::cross(to_eye, ray);
        const glm::dvec3 found =
            glm::dvec3(glm::dot(v, swept), -glm::dot(u, swept), glm::dot(to_eye, glm::cross(u, v))) / facing;
        if (facing <= 0 || std::min({found.x, found.y, found.z}) < 0 || found.x + found.y > 1 ||
            found.z >= nearest)
            continue;
        nearest = found.z;
        picked = {mesh.corners[i].patch, object, eye_ + nearest * ray};
    }
    return picked;
}

}  // namespace nusselt::view
