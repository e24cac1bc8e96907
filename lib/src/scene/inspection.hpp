#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

/// Looks for what a modeller did not mean, and words it: one line for each kind, with a way to mend it.
void inspect(SceneData& scene);

}  // namespace nusselt
