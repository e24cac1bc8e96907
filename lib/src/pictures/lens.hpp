#pragma once

#include "pictures/shader.hpp"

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

/// A camera on a stage.
class Lens : public Pinhole {
public:
    Lens(const radiosity::Stage& stage, const Camera& camera, double aspect)
        : Pinhole(stage.geometry(), stage.up(), camera, aspect), stage_(stage) {}

    struct Sight {
        std::optional<Spot> spot;
        bool passed_through = false;  ///< Through something that is not shown.
    };
    [[nodiscard]] Sight look(const Vec& direction) const;

private:
    const radiosity::Stage& stage_;
};

/// Right and up, for a camera that looks this way and is held upright.
std::array<Vec, 2> upright_axes(const Vec& forward, const Vec& up);

}  // namespace nusselt::pictures
