#pragma once

#include "formats/images/image_map.hpp"
#include "formats/meshes/gltf_model.hpp"
#include "formats/meshes/mesh_builder.hpp"

#include <glm/mat4x4.hpp>

#include <map>

namespace nusselt::io {

/// The materials and the lights of a glTF file.
class GltfAppearance {
public:
    GltfAppearance(const GltfModel& model, MeshBuilder& builder) : model_(model), builder_(builder) {}

    struct UvSets {
        int colour = 0;
        int emission = 0;
    };
    /// Makes it the builder's material, and returns the numbers of the texture coordinates that it wants.
    UvSets use_material(int index);
    /// If the node has one.
    void add_light(const tinygltf::Node& node, const glm::dmat4& transform);

private:
    [[nodiscard]] FileMaterial read_material(int index);
    /// Nothing if there is none, or it cannot be read.
    [[nodiscard]] std::optional<ImageMap> read_map(const tinygltf::TextureInfo& use);

    const GltfModel& model_;
    MeshBuilder& builder_;
    std::map<int, std::uint32_t> materials_;  // The builder's number for each.
    std::map<int, ImageMap> images_;
};

}  // namespace nusselt::io
