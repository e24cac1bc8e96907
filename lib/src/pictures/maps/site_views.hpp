#pragma once

#include "pictures/maps/painted_scene.hpp"

namespace nusselt::maps {

using Triangles = std::vector<std::uint32_t>;

/// All painted triangles together; or, if the site is mostly empty, the groups that lie apart, largest first.
std::vector<Triangles> groups_to_show(const PaintedScene& painted);

/// From above, from the side that shows the most of their high values.
Camera camera_on(const PaintedScene& painted, const Triangles& triangles, double aspect,
                 double field_of_view);

io::Sheet draw_map(const PaintedScene& painted, const std::string& title, const RenderOptions& options);

}  // namespace nusselt::maps
