#pragma once

#include "geometry/geometry.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// Throws Error (bad_input) for a picture that cannot be.
void check_shape(double aspect, double field_of_view);

/// A camera, relative to a geometry's origin.
class Pinhole {
public:
    /// Throws Error (bad_input) for a camera that looks nowhere.
    Pinhole(const Geometry& geometry, const Vec& up, const Camera& camera, double aspect);

    [[nodiscard]] const Vec& eye() const { return eye_; }

    /// Through a place in the picture, from (0, 0) at its top left to (1, 1).
    [[nodiscard]] Vec direction_at(const Vec2& place) const;

private:
    Vec eye_;
    Vec forward_;
    Vec right_{};
    Vec down_{};
};

/// Puts a camera as near as lets some points fit the picture.
struct Framer {
    /// With `centred`, it looks at the middle of their bounds. Otherwise it may move sideways to come nearer.
    [[nodiscard]] Camera fit(std::span<const Vec> points, const Vec& forward, bool centred) const;

    Vec origin;  ///< Of the points.
    Vec up;
    double aspect;
    double field_of_view;
    double margin;  ///< The picture's size over that of the points.
};

}  // namespace nusselt::pictures
