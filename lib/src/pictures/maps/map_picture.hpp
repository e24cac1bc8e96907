#pragma once

#include "pictures/maps/painted_scene.hpp"

namespace nusselt::maps {

io::Sheet draw_map(const PaintedScene& painted, const std::string& title, const RenderOptions& options);

}  // namespace nusselt::maps
