// glTF 2.0: the default scene, in its rest pose, with transforms composed in double.
#include "geometry/vector.hpp"
#include "io/gltf_model.hpp"
#include "io/mesh_builder.hpp"
#include "scene/check_mesh.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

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

class GltfReader {
public:
    GltfReader(const std::filesystem::path& file, MeshBuilder& builder)
        : model_(file), builder_(builder), visited_(model_->nodes.size()) {}

    void read() {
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
            if (node.mesh >= 0) add_node(node, index, transform);
            wait(node.children, transform);
        }
    }

private:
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

    [[nodiscard]] std::vector<Transform> instances_of(const tinygltf::Node& node) const {
        const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
        if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {Transform(1)};
        const tinygltf::Value& attributes = extension->second.Get("attributes");
        const auto read = [&](const char* name, std::size_t width) {
            return attributes.Has(name) ? model_.numbers(attributes.Get(name).GetNumberAsInt(), width)
                                        : std::vector<double>{};
        };
        const std::vector<double> moves = read("TRANSLATION", 3);
        const std::vector<double> turns = read("ROTATION", 4);
        const std::vector<double> scales = read("SCALE", 3);
        std::vector<Transform> instances(std::max({moves.size() / 3, turns.size() / 4, scales.size() / 3}));
        for (std::size_t i = 0; i < instances.size(); ++i) {
            const auto part = [i](Numbers all, std::size_t width) {
                return (i + 1) * width <= all.size() ? all.subspan(i * width, width) : Numbers{};
            };
            instances[i] = compose(part(moves, 3), part(turns, 4), part(scales, 3));
        }
        return instances;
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
        for (const Transform& instance : instances_of(node)) {
            for (const tinygltf::Primitive& primitive : mesh.primitives)
                add_primitive(primitive, index, transform * instance);
        }
    }

    void set_material(int index) {
        if (index < 0) return builder_.set_material({});
        const std::string& name = model_.at(model_->materials, index, "material").name;
        builder_.set_material(name.empty() ? fmt::format("{}:material{}", builder_.file_stem(), index)
                                           : name);
    }

    // Returns the builder's number for each corner of the primitive.
    std::vector<std::uint32_t> add_vertices(const tinygltf::Primitive& primitive, int node,
                                            const Transform& transform) {
        const std::vector<double> coordinates = model_.numbers(primitive.attributes.at("POSITION"), 3);
        std::vector<std::uint32_t> vertices;
        for (std::size_t i = 0; i < coordinates.size(); i += 3) {
            const Vec position = transform * glm::dvec4(glm::make_vec3(&coordinates[i]), 1);
            if (!(glm::length(position) <= largest_coordinate)) {
                reject(model_.file(), "node {}: vertex {} is not a point", node, i / 3);
            }
            vertices.push_back(builder_.add_vertex(to_array(position)));
        }
        if (primitive.indices < 0) return vertices;
        std::vector<std::uint32_t> corners;
        for (const double index : model_.numbers(primitive.indices, 1)) {
            if (!(index >= 0 && index < static_cast<double>(vertices.size()))) {
                reject(model_.file(),
                       "node {}: accessor {} names vertex {}, but there are {}, counted from 0", node,
                       primitive.indices, index, vertices.size());
            }
            corners.push_back(vertices[static_cast<std::size_t>(index)]);
        }
        return corners;
    }

    void add_primitive(const tinygltf::Primitive& primitive, int node, const Transform& transform) {
        const int mode = primitive.mode;
        if (mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return;
        if (mode > TINYGLTF_MODE_TRIANGLE_FAN)
            reject(model_.file(), "node {}: {} is not a primitive's mode", node, mode);
        set_material(primitive.material);
        const std::vector<std::uint32_t> c = add_vertices(primitive, node, transform);
        const bool separate = mode == TINYGLTF_MODE_TRIANGLES;
        if (separate && c.size() % 3 != 0) {
            reject(model_.file(), "node {}: {} corners do not make whole triangles", node, c.size());
        }
        const bool mirrored = glm::determinant(transform) < 0;
        for (std::size_t i = 0; i + 2 < c.size(); i += separate ? 3 : 1) {
            std::array corners{c[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], c[i + 1], c[i + 2]};
            if (mirrored != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1))
                std::swap(corners[1], corners[2]);
            builder_.add_face(corners);
        }
    }

    GltfModel model_;
    MeshBuilder& builder_;
    std::vector<bool> visited_;
    bool warned_of_pose_ = false;
};

}  // namespace

void read_gltf(const std::filesystem::path& file, MeshBuilder& builder) {
    GltfReader(file, builder).read();
}

}  // namespace nusselt::io
