#pragma once

#include "base/non_copyable.hpp"
#include "formats/meshes/gltf_editor.hpp"
#include "formats/meshes/gltf_export.hpp"

#include <map>

namespace nusselt::io {

class GltfModel;

/// A triangle's corners in a lightmap.
using MappedCorners = std::array<Vec2, 3>;

/// The glTF file that a scene was read from, to be written again with lightmap coordinates. Any other scene
/// is converted to one. Everything throws Error.
class KeptModel : NonCopyable {
public:
    /// The name is that of the output, for messages.
    KeptModel(const SceneData& scene, const std::filesystem::path& name, std::vector<std::string>& warnings);
    ~KeptModel();

    /// One place where a mesh is shown.
    struct Instance {
        int node;
        int mesh;
        std::vector<ModelTriangle> triangles;
    };
    [[nodiscard]] std::span<const Instance> instances() const { return instances_; }
    [[nodiscard]] std::string name_of(const Instance& instance) const;

    /// For each of its triangles, the corners in the second UV set. Empty if any primitive lacks that.
    [[nodiscard]] std::vector<MappedCorners> second_uvs(const Instance& instance) const;
    /// The number of the UV set that add_uvs() would give it.
    [[nodiscard]] int next_uv_set(int mesh) const;

    /// For each mesh named, and each of its triangles. Vertices are split where need be. Call it once.
    void add_uvs(const std::map<int, std::vector<MappedCorners>>& uvs);

    /// The extras of a node, or else of the whole model.
    [[nodiscard]] Json& extras(std::optional<int> node = {});
    /// From all nodes, for a model that was baked before.
    void erase_node_extras(std::initializer_list<const char*> keys);
    [[nodiscard]] bool has_gpu_instances(int node) const;

    [[nodiscard]] std::string encode(const std::filesystem::path& name) const { return editor_.encode(name); }

private:
    void open(const std::filesystem::path& file, std::string bytes, std::vector<std::string>& warnings);
    void embed_images(std::vector<std::string>& warnings);
    void find_instances(const SceneData& scene, std::span<const ModelTriangle> exported);
    [[nodiscard]] bool is_rewritten(int mesh, std::size_t number) const;
    void free_parts_of(const std::map<int, std::vector<MappedCorners>>& meshes);
    void rewrite(int mesh, std::size_t number, const Json& old_accessors,
                 std::span<const MappedCorners>& uvs);

    std::unique_ptr<GltfModel> model_;
    GltfEditor editor_;
    std::vector<Instance> instances_;
};

}  // namespace nusselt::io
