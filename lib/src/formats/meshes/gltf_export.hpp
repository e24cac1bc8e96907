#pragma once

#include "scene/scene_data.hpp"

namespace nusselt::io {

/// A triangle of a model, where it lies in a scene.
struct ModelTriangle {
    std::uint32_t face;
    TrianglePoints points;  ///< Relative to the geometry's origin, and in the model's order.
    bool radiates_clockwise = false;
};

struct ExportedScene {
    std::string glb;
    std::vector<ModelTriangle> triangles;  ///< In the order of the GLB.
};

/// The scene's faces as they were given, in triangles, with their materials and lights, and a node for each
/// object. The model is turned so that its up is glTF's. The name is for messages.
ExportedScene export_gltf(const SceneData& scene, const std::filesystem::path& name,
                          std::vector<std::string>& warnings);

}  // namespace nusselt::io
