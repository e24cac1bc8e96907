// The flags that several commands, and the viewer, have in common.
#pragma once

#include "arguments.hpp"
#include "flags.hpp"

namespace nusselt::cli {

void add_scene_options(CLI::App& group, Arguments& arguments);
void add_engine_kind(CLI::App& group, EngineOptions& engine);
void add_engine_options(CLI::App& group, Arguments& arguments);
void add_machine_options(CLI::App& group, Arguments& arguments);
void add_light_options(CLI::App& group, Arguments& arguments);
void add_camera_options(CLI::App& group, PictureArguments& picture);
void add_size_option(CLI::App& group, PictureArguments& picture);
/// After the options of scene and engine.
void add_daylight_options(CLI::App& group, Arguments& arguments);
void add_solar_options(CLI::App& group, SolarArguments& solar);

}  // namespace nusselt::cli
