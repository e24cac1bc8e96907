#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

struct SceneFiles {
    Mesh mesh;
    UpAxis up;
    FileNotes notes;
};

/// Reads the files into one mesh. With no `up`, the first file's format decides.
SceneFiles read_scene(std::span<const std::filesystem::path> files, const SceneOptions& options);

}  // namespace nusselt
