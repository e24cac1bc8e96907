#pragma once

#include "live_display.hpp"

#include <nusselt/pictures.hpp>

#include <glm/mat4x4.hpp>

namespace nusselt::view {

/// A camera that orbits a point or walks. It works relative to the origin of a DisplayMesh.
class Navigator {
public:
    void start(const Camera& camera, const DisplayMesh& mesh, UpAxis up);

    /// By a drag, in heights of the window. Walking turns the head; else it goes around the point.
    void turn(const glm::dvec2& drag, bool walking);
    void pan(const glm::dvec2& drag);
    void zoom(double clicks);
    /// Right, up and ahead, for so many seconds.
    void walk(const glm::dvec3& way, double seconds);

    [[nodiscard]] glm::mat4 transform(double aspect) const;
    /// Of the scene, from side to side.
    [[nodiscard]] double size() const { return size_; }
    [[nodiscard]] const glm::dvec3& target() const { return target_; }
    [[nodiscard]] const glm::dvec3& eye() const { return eye_; }

    struct Pick {
        std::uint32_t patch;
        std::uint32_t object;
        glm::dvec3 point;
    };
    /// What is at a place in the window, from -1 to 1 each way. The shifts are as in Canvas.
    [[nodiscard]] std::optional<Pick> pick(const DisplayMesh& mesh, std::span<const glm::vec4> shifts,
                                           const glm::dvec2& place, double aspect) const;
    /// How far a drag takes a point: sideways, and either up or away over the ground.
    [[nodiscard]] glm::dvec3 carry(const glm::dvec3& point, const glm::dvec2& drag, bool upward) const;

private:
    [[nodiscard]] glm::dvec3 ahead() const;
    [[nodiscard]] glm::dvec3 right() const;

    glm::dvec3 eye_{0, -1, 0};
    glm::dvec3 target_{0};
    glm::dvec3 up_{0, 0, 1};
    double field_of_view_ = 1;  // In radians.
    double size_ = 1;
};

}  // namespace nusselt::view
