#pragma once

#include "paint.hpp"
#include "worker.hpp"

namespace nusselt::view {

enum class Mode { light, factors, backs, leaks };

/// What the user has set.
struct Settings {
    Mode mode = Mode::light;
    bool walking = false;
    bool moving = false;  ///< A left drag takes an object or a light along.
    bool shows_patches = false;
    Reduce reduce = Reduce::opencl;
    float exposure = 0;
    std::size_t column = 0;  ///< This and the next are of a survey.
    std::optional<std::uint32_t> row;
    Lighting lighting;
    SunPosition sun;
    std::array<char, 4096> path{};
    std::string message;
};

/// What the user has just asked for.
struct Wishes {
    bool open = false;
    bool relight = false;
    bool add_daylight = false;
    bool add_light = false;
    bool move_sun = false;
    bool bake = false;
    bool inspect_again = false;
    bool screenshot = false;
};

constexpr int panel_width = 340;

/// `pictures` are the textures of the hemicube and the skydome.
void draw_panel(const Status& status, const LightDisplay& display, const std::array<unsigned, 2>& pictures,
                Settings& settings, Wishes& wishes);
void draw_legend(const Painting& painting);

}  // namespace nusselt::view
