#pragma once

#include "formats/meshes/gltf_model.hpp"
#include "formats/meshes/mesh_builder.hpp"

#include <glm/mat4x4.hpp>

#include <map>

namespace nusselt::io {

/// The materials and the lights of a glTF file.
class GltfAppearance {
public:
    GltfAppearance(const GltfModel& model, MeshBuilder& builder) : model_(model), builder_(builder) {}

    /// Makes it the builder's material, and returns the number of the texture coordinates that it wants.
    int use_material(int index);
    /// If the node has one.
    void add_light(const tinygltf::Node& node, const glm::dmat4& transform);

private:
    [[nodiscard]] FileMaterial read_material(int index);
    [[nodiscard]] Texture read_map(const tinygltf::TextureInfo& map);

    const GltfModel& model_;
    MeshBuilder& builder_;
    std::map<int, std::uint32_t> materials_;  // The builder's number for each.
    std::map<int, Texture> images_;
};

}  // namespace nusselt::io
