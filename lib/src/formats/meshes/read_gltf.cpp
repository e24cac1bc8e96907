// glTF 2.0: the default scene, in its rest pose, with transforms composed in double.
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/meshes/gltf_appearance.hpp"
#include "formats/meshes/gltf_document.hpp"
#include "formats/meshes/gltf_scene.hpp"
#include "geometry/corner_values.hpp"
#include "geometry/vector.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace nusselt::io {

namespace {

using Transform = glm::dmat4;
using Numbers = std::span<const double>;

class GltfReader {
public:
    GltfReader(const std::filesystem::path& file, MeshBuilder& builder) : model_(file), builder_(builder) {}

    void read() {
        for (const std::string& name : model_.named_files()) builder_.note_named_file(model_.file(), name);
        for (const std::string& extension : model_->extensionsRequired) {
            if (is_unapplied_look(extension))
                builder_.appearance_faults.push_back(
                    fmt::format("{}: it requires the extension {}, which is not applied",
                                model_.file().string(), excerpt(extension)));
        }
        std::vector<PlacedNode> placements;
        for (const PlacedNode& placed : visible_nodes(model_)) {
            appearance_.add_light(model_->nodes[placed.node], placed.transform);
            if (model_->nodes[placed.node].mesh >= 0) placements.push_back(placed);
        }
        require_room(placements);
        for (const auto& [node, transform] : placements) add_node(model_->nodes[node], node, transform);
    }

private:
    void add_node(const tinygltf::Node& node, int index, const Transform& transform) {
        const tinygltf::Mesh& mesh = model_.at(model_->meshes, node.mesh, "mesh");
        builder_.set_object(node.name.empty() ? fmt::format("{}:node{}", builder_.file_stem(), index)
                                              : node.name);
        const auto moves = [](double weight) { return weight != 0; };
        const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
        if (!warned_of_pose_ && (node.skin >= 0 || std::any_of(weights.begin(), weights.end(), moves))) {
            builder_.warnings.push_back(model_.file().string() + ": skins and morph targets are not applied");
            warned_of_pose_ = true;
        }
        const NodeInstances instances(model_, index);
        for (std::size_t i = 0; i < instances.size(); ++i) {
            for (const tinygltf::Primitive& primitive : mesh.primitives)
                add_primitive(primitive, index, transform * instances[i]);
        }
    }

    // Instances let a small file ask for any number of faces, so they are counted before one is made.
    void require_room(const std::vector<PlacedNode>& placements) const {
        std::map<int, double> faces_of_mesh;
        double faces = 0;
        for (const PlacedNode& placement : placements) {
            const tinygltf::Node& node = model_->nodes[placement.node];
            const auto [known, is_new] = faces_of_mesh.try_emplace(node.mesh, 1);
            for (const tinygltf::Primitive& part : model_.at(model_->meshes, node.mesh, "mesh").primitives) {
                if (!is_new) break;
                const int corners =
                    part.indices >= 0 || !has_faces(part) ? part.indices : part.attributes.at("POSITION");
                const auto count = static_cast<double>(
                    has_faces(part) ? model_.at(model_->accessors, corners, "accessor").count : 0);
                known->second += std::max(part.mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : count, 1.0);
            }
            faces += known->second * static_cast<double>(NodeInstances(model_, placement.node).size());
        }
        if (faces > static_cast<double>(max_faces()))
            reject(model_.file(), "it makes about {:.0f} faces, and there is room for {}", faces,
                   max_faces());
    }

    // Many primitives may share one long list of vertices, so only those in use are added.
    void add_vertices(Numbers coordinates, std::span<const VertexTriple> triangles, int node,
                      const Transform& transform) {
        vertex_numbers_.resize(std::max(vertex_numbers_.size(), coordinates.size() / 3));
        constexpr std::uint32_t unused = 0xFFFFFFFF;
        for (std::size_t i = 0; i < 3 * triangles.size(); ++i)
            vertex_numbers_[triangles[i / 3][i % 3]] = unused;
        for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
            const std::size_t vertex = triangles[i / 3][i % 3];
            if (vertex_numbers_[vertex] != unused) continue;
            const Vec position = transform * glm::dvec4(glm::make_vec3(&coordinates[3 * vertex]), 1);
            if (!(glm::length(position) <= max_coordinate))
                reject(model_.file(), "node {}: vertex {} is not a point", node, vertex);
            vertex_numbers_[vertex] = builder_.add_vertex(to_array(position));
        }
    }

    struct Attribute {
        Numbers values{};
        std::size_t width = 0;

        template <typename Value>
        [[nodiscard]] std::array<Value, 3> at(const VertexTriple& vertices) const {
            std::array<Value, 3> found{};
            for (std::size_t i = 0; i < 3; ++i)
                std::copy_n(&values[width * vertices[i]], found[i].size(), found[i].begin());
            return found;
        }
    };

    [[nodiscard]] Attribute uvs_of(const tinygltf::Primitive& primitive, int set) const {
        return {attribute_of(model_, primitive, fmt::format("TEXCOORD_{}", set), 2), 2};
    }

    // Form factors do without these, so a fault in them is no error. A colour may have an alpha.
    [[nodiscard]] Attribute triples_of(const tinygltf::Primitive& primitive, const std::string& name) {
        if (!primitive.attributes.contains(name)) return {};
        try {
            const int type = model_.at(model_->accessors, primitive.attributes.at(name), "accessor").type;
            const std::size_t width = type == TINYGLTF_TYPE_VEC4 ? 4 : 3;
            return {attribute_of(model_, primitive, name, width), width};
        } catch (const Error& error) {
            if (faults_.insert(error.what()).second) builder_.appearance_faults.emplace_back(error.what());
            return {};
        }
    }

    void add_primitive(const tinygltf::Primitive& primitive, int node, const Transform& transform) {
        if (!has_faces(primitive)) return;
        const std::vector<VertexTriple> triangles = triangles_of(model_, primitive, node);
        const GltfAppearance::UvSets sets = appearance_.use_material(primitive.material);
        const Attribute uvs = uvs_of(primitive, sets.colour);
        const Attribute emission_uvs =
            sets.emission == sets.colour ? Attribute{} : uvs_of(primitive, sets.emission);
        const Attribute lightmap_uvs = uvs_of(primitive, 1);
        const Attribute colours = triples_of(primitive, "COLOR_0");
        const Attribute normals = triples_of(primitive, "NORMAL");
        add_vertices(attribute_of(model_, primitive, "POSITION", 3), triangles, node, transform);
        const bool mirrored = glm::determinant(transform) < 0;
        const glm::dmat3 turn = normal_transform(transform);
        Mesh& mesh = builder_.mesh;
        for (VertexTriple c : triangles) {
            if (mirrored) std::swap(c[1], c[2]);
            builder_.add_face(
                std::array{vertex_numbers_[c[0]], vertex_numbers_[c[1]], vertex_numbers_[c[2]]});
            const auto add = [&]<typename Value>(std::vector<Value>& list, const Attribute& given,
                                                 const Value& absent) {
                if (!given.values.empty()) builder_.add_corner_values(list, given.at<Value>(c), absent);
            };
            add(mesh.uvs, uvs, {});
            add(mesh.lightmap_uvs, lightmap_uvs, {});
            add(mesh.emission_uvs, emission_uvs, MeshBuilder::no_emission_uv);
            add(mesh.colours, colours, MeshBuilder::no_colour);
            add(mesh.normals, normals, {});
            for (Vec3& normal : std::span(mesh.normals).last(normals.values.empty() ? 0 : 3))
                normal = to_array(turn * to_vec(normal));
        }
    }

    GltfModel model_;
    MeshBuilder& builder_;
    GltfAppearance appearance_{model_, builder_};
    std::vector<std::uint32_t> vertex_numbers_;
    std::set<std::string> faults_;
    bool warned_of_pose_ = false;
};

}  // namespace

void read_gltf(const std::filesystem::path& file, MeshBuilder& builder) {
    GltfReader(file, builder).read();
}

}  // namespace nusselt::io
