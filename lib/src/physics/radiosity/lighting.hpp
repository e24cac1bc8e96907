#pragma once

#include "scene/scene_data.hpp"

#include <nusselt/radiosity.hpp>

namespace nusselt::radiosity {

/// Throws Error (bad_input) unless it fits the scene, and all its numbers can be.
void check_lighting(const Lighting& lighting, const SceneData& scene);

/// What the options give, or else the scene's own or daylight; with the shares of its materials settled.
Lighting first_lighting(const Scene& scene, const RadiosityOptions& options,
                        std::vector<std::string>& warnings);

}  // namespace nusselt::radiosity
