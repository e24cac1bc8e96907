// glTF 2.0: the default scene, in its rest pose, with transforms composed in double.
#include "base/limits.hpp"
#include "formats/meshes/gltf_appearance.hpp"
#include "geometry/vector.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <numeric>

namespace nusselt::io {

namespace {

using Transform = glm::dmat4;
using Numbers = std::span<const double>;

// A part of the wrong length counts as absent.
Transform compose(Numbers move, Numbers turn, Numbers scale) {
    Transform transform(1);
    if (move.size() == 3) transform = glm::translate(transform, glm::make_vec3(move.data()));
    if (turn.size() == 4)
        transform *= glm::mat4_cast(glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
    return scale.size() == 3 ? glm::scale(transform, glm::make_vec3(scale.data())) : transform;
}

struct Instances {
    Numbers moves{};
    Numbers turns{};
    Numbers scales{};
    std::size_t count = 1;

    Transform operator[](std::size_t i) const {
        const auto part = [i](Numbers all, std::size_t width) {
            return (i + 1) * width <= all.size() ? all.subspan(i * width, width) : Numbers{};
        };
        return compose(part(moves, 3), part(turns, 4), part(scales, 3));
    }
};

struct Placement {
    int node;
    Transform transform;
};

class GltfReader {
public:
    GltfReader(const std::filesystem::path& file, MeshBuilder& builder)
        : model_(file), builder_(builder), visited_(model_->nodes.size()) {}

    void read() {
        const std::vector<Placement> placements = walk();
        require_room(placements);
        for (const auto& [node, transform] : placements) add_node(model_->nodes[node], node, transform);
    }

private:
    // Adds the lights, and returns the nodes that have a mesh.
    std::vector<Placement> walk() {
        std::vector<Placement> placements;
        std::vector<std::pair<int, Transform>> waiting;
        // Last in, first out: reversed, they come in the file's order.
        const auto wait = [&](const std::vector<int>& nodes, const Transform& parent) {
            std::transform(nodes.rbegin(), nodes.rend(), std::back_inserter(waiting),
                           [&](int node) { return std::pair(node, parent); });
        };
        wait(roots(), Transform(1));
        while (!waiting.empty()) {
            const auto [index, parent] = waiting.back();
            waiting.pop_back();
            const tinygltf::Node& node = model_.at(model_->nodes, index, "node");
            if (visited_[index])
                reject(model_.file(), "node {} has two parents, or is its own ancestor", index);
            visited_[index] = true;
            const Transform transform = parent * transform_of(node, index);
            if (node.mesh >= 0) placements.push_back({index, transform});
            appearance_.add_light(node, transform);
            wait(node.children, transform);
        }
        return placements;
    }

    [[nodiscard]] std::vector<int> roots() const {
        if (!model_->scenes.empty())
            return model_.at(model_->scenes, std::max(model_->defaultScene, 0), "scene").nodes;
        std::vector<int> all(model_->nodes.size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<int>(i);
        for (const tinygltf::Node& node : model_->nodes) {
            for (const int child : node.children) {
                if (child >= 0 && child < std::ssize(all)) all[child] = -1;
            }
        }
        std::erase(all, -1);
        return all;
    }

    [[nodiscard]] Transform transform_of(const tinygltf::Node& node, int index) const {
        const auto fits = [](Numbers part, std::size_t size) { return part.empty() || part.size() == size; };
        if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) ||
            !fits(node.scale, 3)) {
            reject(model_.file(), "node {}: a part of its transform has the wrong length", index);
        }
        return node.matrix.empty() ? compose(node.translation, node.rotation, node.scale)
                                   : glm::make_mat4(node.matrix.data());
    }

    [[nodiscard]] Instances instances_of(const tinygltf::Node& node) const {
        const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
        if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {};
        const tinygltf::Value& attributes = extension->second.Get("attributes");
        const auto read = [&](const char* name, std::size_t width) {
            return attributes.Has(name) ? model_.numbers(attributes.Get(name).GetNumberAsInt(), width)
                                        : Numbers{};
        };
        Instances all{read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)};
        all.count = std::max({all.moves.size() / 3, all.turns.size() / 4, all.scales.size() / 3});
        return all;
    }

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
        const Instances instances = instances_of(node);
        for (std::size_t i = 0; i < instances.count; ++i) {
            for (const tinygltf::Primitive& primitive : mesh.primitives)
                add_primitive(primitive, index, transform * instances[i]);
        }
    }

    static bool has_faces(const tinygltf::Primitive& primitive) {
        return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
    }

    // Instances let a small file ask for any number of faces, so they are counted before one is made.
    void require_room(const std::vector<Placement>& placements) const {
        std::map<int, double> faces_of_mesh;
        double faces = 0;
        for (const Placement& placement : placements) {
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
            faces += known->second * static_cast<double>(instances_of(node).count);
        }
        if (faces > static_cast<double>(max_faces()))
            reject(model_.file(), "it makes about {:.0f} faces, and there is room for {}", faces,
                   max_faces());
    }

    // The primitive's vertex for each of its corners.
    [[nodiscard]] std::vector<std::size_t> corners_of(const tinygltf::Primitive& primitive, int node,
                                                      std::size_t vertex_count) const {
        std::vector<std::size_t> corners(primitive.indices < 0 ? vertex_count : 0);
        std::iota(corners.begin(), corners.end(), 0);
        if (primitive.indices < 0) return corners;
        for (const double index : model_.numbers(primitive.indices, 1)) {
            if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
                reject(model_.file(),
                       "node {}: accessor {} names vertex {}, but there are {}, counted from 0", node,
                       primitive.indices, index, vertex_count);
            }
            corners.push_back(static_cast<std::size_t>(index));
        }
        return corners;
    }

    // Many primitives may share one long list of vertices, so only those in use are added.
    void add_vertices(Numbers coordinates, std::span<const std::size_t> corners, int node,
                      const Transform& transform) {
        vertex_numbers_.resize(std::max(vertex_numbers_.size(), coordinates.size() / 3));
        constexpr std::uint32_t unused = 0xFFFFFFFF;
        for (const std::size_t vertex : corners) vertex_numbers_[vertex] = unused;
        for (const std::size_t vertex : corners) {
            if (vertex_numbers_[vertex] != unused) continue;
            const Vec position = transform * glm::dvec4(glm::make_vec3(&coordinates[3 * vertex]), 1);
            if (!(glm::length(position) <= max_coordinate))
                reject(model_.file(), "node {}: vertex {} is not a point", node, vertex);
            vertex_numbers_[vertex] = builder_.add_vertex(to_array(position));
        }
    }

    [[nodiscard]] Numbers uvs_of(const tinygltf::Primitive& primitive, int set,
                                 std::size_t vertex_count) const {
        const auto found = primitive.attributes.find(fmt::format("TEXCOORD_{}", set));
        const Numbers uvs =
            found == primitive.attributes.end() ? Numbers{} : model_.numbers(found->second, 2);
        return uvs.size() < 2 * vertex_count ? Numbers{} : uvs;
    }

    void add_primitive(const tinygltf::Primitive& primitive, int node, const Transform& transform) {
        const int mode = primitive.mode;
        if (!has_faces(primitive)) return;
        if (mode > TINYGLTF_MODE_TRIANGLE_FAN)
            reject(model_.file(), "node {}: {} is not a primitive's mode", node, mode);
        const Numbers coordinates = model_.numbers(primitive.attributes.at("POSITION"), 3);
        const std::size_t vertex_count = coordinates.size() / 3;
        const Numbers uvs = uvs_of(primitive, appearance_.use_material(primitive.material), vertex_count);
        const Numbers lightmap_uvs = uvs_of(primitive, 1, vertex_count);
        const std::vector<std::size_t> all = corners_of(primitive, node, vertex_count);
        add_vertices(coordinates, all, node, transform);
        const bool separate = mode == TINYGLTF_MODE_TRIANGLES;
        if (separate && all.size() % 3 != 0) {
            reject(model_.file(), "node {}: {} corners do not make whole triangles", node, all.size());
        }
        const bool mirrored = glm::determinant(transform) < 0;
        for (std::size_t i = 0; i + 2 < all.size(); i += separate ? 3 : 1) {
            std::array c{all[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], all[i + 1], all[i + 2]};
            if (mirrored != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1)) std::swap(c[1], c[2]);
            builder_.add_face(
                std::array{vertex_numbers_[c[0]], vertex_numbers_[c[1]], vertex_numbers_[c[2]]});
            add_uvs(builder_.mesh.uvs, uvs, c);
            add_uvs(builder_.mesh.lightmap_uvs, lightmap_uvs, c);
        }
    }

    void add_uvs(std::vector<Uv>& set, Numbers uvs, const std::array<std::size_t, 3>& vertices) {
        const auto at = [&](std::size_t corner) {
            return Uv{uvs[2 * vertices[corner]], uvs[2 * vertices[corner] + 1]};
        };
        if (!uvs.empty()) builder_.add_uvs(set, std::array{at(0), at(1), at(2)});
    }

    GltfModel model_;
    MeshBuilder& builder_;
    GltfAppearance appearance_{model_, builder_};
    std::vector<bool> visited_;
    std::vector<std::uint32_t> vertex_numbers_;
    bool warned_of_pose_ = false;
};

}  // namespace

void read_gltf(const std::filesystem::path& file, MeshBuilder& builder) {
    GltfReader(file, builder).read();
}

}  // namespace nusselt::io
