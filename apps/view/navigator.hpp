#pragma once

#include <nusselt/pictures.hpp>

#include <glm/mat4x4.hpp>

namespace nusselt::view {

/// A camera that orbits a point or walks. It works relative to the origin of a LitMesh.
class Navigator {
public:
    void start(const Camera& camera, const LitMesh& mesh, UpAxis up);

    /// By a drag, in heights of the window. Walking turns the head; else it goes around the point.
    void turn(const glm::dvec2& drag, bool walking);
    void pan(const glm::dvec2& drag);
    void zoom(double clicks);
    /// Right, up and ahead, for so many seconds.
    void walk(const glm::dvec3& way, double seconds);

    [[nodiscard]] glm::mat4 transform(double aspect) const;
    /// The patch at a place in the window, from -1 to 1 each way.
    [[nodiscard]] std::optional<std::uint32_t> patch_at(const LitMesh& mesh, const glm::dvec2& place,
                                                        double aspect) const;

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
