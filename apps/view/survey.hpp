#pragma once

#include "solar_arguments.hpp"

namespace nusselt::view {

/// Sun and sky on a scene, with what it takes to draw them.
struct Survey {
    SolarExposure exposure;
    LitMesh mesh;  ///< Its patches are rows.
    Camera camera;
    UpAxis up;
};

}  // namespace nusselt::view
