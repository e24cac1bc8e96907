// What the default scene of a glTF file shows, in its rest pose. Everything throws Error (bad_input).
#pragma once

#include "formats/meshes/gltf_model.hpp"

#include <glm/mat4x4.hpp>

#include <array>
#include <span>

namespace nusselt::io {

struct PlacedNode {
    int node;
    glm::dmat4 transform;
};

/// In the order of the file.
std::vector<PlacedNode> visible_nodes(const GltfModel& model);

/// The copies of a node's mesh: one, unless it has EXT_mesh_gpu_instancing.
class NodeInstances {
public:
    NodeInstances(const GltfModel& model, int node);

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Relative to the node.
    [[nodiscard]] glm::dmat4 operator[](std::size_t i) const;

private:
    std::span<const double> translations_;
    std::span<const double> rotations_;
    std::span<const double> scales_;
    std::size_t size_ = 1;
};

bool has_faces(const tinygltf::Primitive& primitive);

using VertexTriple = std::array<std::size_t, 3>;

/// Of a primitive that has faces. The node is for messages.
std::vector<VertexTriple> triangles_of(const GltfModel& model, const tinygltf::Primitive& primitive,
                                       int node);

/// Empty unless the primitive has that attribute for all its vertices.
std::span<const double> attribute_of(const GltfModel& model, const tinygltf::Primitive& primitive,
                                     const std::string& name, std::size_t width);

}  // namespace nusselt::io
