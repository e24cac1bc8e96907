#pragma once

#include "pictures/camera/camera.hpp"
#include "pictures/lit/shader.hpp"

namespace nusselt::pictures {

/// A camera on a shading scene.
class Lens : public Pinhole {
public:
    Lens(const radiosity::ShadingScene& shading, const Camera& camera, double aspect)
        : Pinhole(shading.geometry(), shading.up(), camera, aspect), shading_(shading) {}

    struct Sight {
        std::optional<Spot> spot;
        bool passed_through = false;  ///< Through something that is not shown.
    };
    [[nodiscard]] Sight look(const Vec& direction) const;

private:
    const radiosity::ShadingScene& shading_;
};

}  // namespace nusselt::pictures
