#pragma once

#include "pictures/maps/painted_scene.hpp"

namespace nusselt::maps {

/// The sensors of one grid on one storey, and the walls that a level cut meets around them. Places are to the
/// right and up.
struct PlanPanel {
    std::string title;
    std::vector<std::pair<Vec2, std::uint32_t>> sensors;  ///< With their rows.
    std::vector<std::array<Vec2, 2>> walls{};
    std::vector<std::array<Vec2, 2>> windows{};
    double spacing = 0;
    Vec2 low{0};
    Vec2 high{0};
};

/// The map must have sensors, and its grids.
std::vector<PlanPanel> plan_of(const ValueMap& map);

io::Sheet draw_plan(const ValueMap& map, const PaintedScene& painted, const RenderOptions& options);
/// The panels side by side in the level plane, as mesh_of() gives it.
LitMesh plan_mesh(const ValueMap& map, const PaintedScene& painted);

}  // namespace nusselt::maps
