#pragma once

#include "pictures/shader.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// A camera on a stage.
class Lens {
public:
    /// Throws Error (bad_input) for a camera that looks nowhere.
    Lens(const radiosity::Stage& stage, const Camera& camera, double aspect);

    /// Through a place in the picture, from (0, 0) at its top left to (1, 1).
    [[nodiscard]] Vec direction_at(const Vec2& place) const;

    struct Sight {
        std::optional<Spot> spot;
        bool passed_through = false;  ///< Through something that is not shown.
    };
    [[nodiscard]] Sight look(const Vec& direction) const;

private:
    const radiosity::Stage& stage_;
    Vec eye_;
    Vec forward_;
    Vec right_{};
    Vec down_{};
};

/// Right and up, for a camera that looks this way and is held upright.
std::array<Vec, 2> upright_axes(const Vec& forward, const Vec& up);

}  // namespace nusselt::pictures
