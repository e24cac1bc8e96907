#include "formats/meshes/gltf_scene.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <numeric>

namespace nusselt::io {

namespace {

using Doubles = std::span<const double>;

// A part of the wrong length counts as absent.
glm::dmat4 compose(Doubles move, Doubles turn, Doubles scale) {
    glm::dmat4 transform(1);
    if (move.size() == 3) transform = glm::translate(transform, glm::make_vec3(move.data()));
    if (turn.size() == 4)
        transform *= glm::mat4_cast(glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
    return scale.size() == 3 ? glm::scale(transform, glm::make_vec3(scale.data())) : transform;
}

bool is_hidden(const tinygltf::Node& node) {
    const auto found = node.extensions.find("KHR_node_visibility");
    return found != node.extensions.end() && found->second.Has("visible") &&
           found->second.Get("visible") == tinygltf::Value(false);
}

std::vector<int> roots_of(const GltfModel& model) {
    if (!model->scenes.empty())
        return model.at(model->scenes, std::max(model->defaultScene, 0), "scene").nodes;
    std::vector<int> all(model->nodes.size());
    std::iota(all.begin(), all.end(), 0);
    for (const tinygltf::Node& node : model->nodes) {
        for (const int child : node.children) {
            if (child >= 0 && child < std::ssize(all)) all[child] = -1;
        }
    }
    std::erase(all, -1);
    return all;
}

glm::dmat4 transform_of(const GltfModel& model, int index) {
    const tinygltf::Node& node = model->nodes[index];
    const auto fits = [](Doubles part, std::size_t size) { return part.empty() || part.size() == size; };
    if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) ||
        !fits(node.scale, 3)) {
        reject(model.file(), "node {}: a part of its transform has the wrong length", index);
    }
    return node.matrix.empty() ? compose(node.translation, node.rotation, node.scale)
                               : glm::make_mat4(node.matrix.data());
}

std::size_t vertex_count_of(const GltfModel& model, const tinygltf::Primitive& primitive) {
    return model.numbers(primitive.attributes.at("POSITION"), 3).size() / 3;
}

// The primitive's vertex for each of its corners.
std::vector<std::size_t> corners_of(const GltfModel& model, const tinygltf::Primitive& primitive, int node) {
    const std::size_t vertex_count = vertex_count_of(model, primitive);
    std::vector<std::size_t> corners(primitive.indices < 0 ? vertex_count : 0);
    std::iota(corners.begin(), corners.end(), 0);
    if (primitive.indices < 0) return corners;
    for (const double index : model.numbers(primitive.indices, 1)) {
        if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
            reject(model.file(), "node {}: accessor {} names vertex {}, but there are {}, counted from 0",
                   node, primitive.indices, index, vertex_count);
        }
        corners.push_back(static_cast<std::size_t>(index));
    }
    return corners;
}

}  // namespace

std::vector<PlacedNode> visible_nodes(const GltfModel& model) {
    std::vector<PlacedNode> placed;
    std::vector<std::pair<int, glm::dmat4>> waiting;
    std::vector<bool> visited(model->nodes.size());
    // Last in, first out: reversed, they come in the file's order.
    const auto wait = [&](const std::vector<int>& nodes, const glm::dmat4& parent) {
        std::transform(nodes.rbegin(), nodes.rend(), std::back_inserter(waiting),
                       [&](int node) { return std::pair(node, parent); });
    };
    wait(roots_of(model), glm::dmat4(1));
    while (!waiting.empty()) {
        const auto [index, parent] = waiting.back();
        waiting.pop_back();
        const tinygltf::Node& node = model.at(model->nodes, index, "node");
        if (visited[index]) reject(model.file(), "node {} has two parents, or is its own ancestor", index);
        visited[index] = true;
        if (is_hidden(node)) continue;
        placed.push_back({index, parent * transform_of(model, index)});
        wait(node.children, placed.back().transform);
    }
    return placed;
}

NodeInstances::NodeInstances(const GltfModel& model, int node) {
    const tinygltf::ExtensionMap& extensions = model->nodes[node].extensions;
    const auto extension = extensions.find("EXT_mesh_gpu_instancing");
    if (extension == extensions.end() || !extension->second.Has("attributes")) return;
    const tinygltf::Value& attributes = extension->second.Get("attributes");
    const auto read = [&](const char* name, std::size_t width) {
        return attributes.Has(name) ? model.numbers(attributes.Get(name).GetNumberAsInt(), width) : Doubles{};
    };
    translations_ = read("TRANSLATION", 3);
    rotations_ = read("ROTATION", 4);
    scales_ = read("SCALE", 3);
    const std::array counts{translations_.size() / 3, rotations_.size() / 4, scales_.size() / 3};
    // With only attributes of an application's own, all instances are in one place, and count as one.
    size_ = std::max<std::size_t>(std::ranges::max(counts), 1);
    if (std::ranges::any_of(counts, [&](std::size_t count) { return count != 0 && count != size_; }))
        reject(model.file(), "node {}: its instances have {} translations, {} rotations and {} scales", node,
               counts[0], counts[1], counts[2]);
}

glm::dmat4 NodeInstances::operator[](std::size_t i) const {
    const auto part = [i](Doubles all, std::size_t width) {
        return (i + 1) * width <= all.size() ? all.subspan(i * width, width) : Doubles{};
    };
    return compose(part(translations_, 3), part(rotations_, 4), part(scales_, 3));
}

bool has_faces(const tinygltf::Primitive& primitive) {
    return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

std::vector<VertexTriple> triangles_of(const GltfModel& model, const tinygltf::Primitive& primitive,
                                       int node) {
    const int mode = primitive.mode;
    if (mode > TINYGLTF_MODE_TRIANGLE_FAN)
        reject(model.file(), "node {}: {} is not a primitive's mode", node, mode);
    const std::vector<std::size_t> all = corners_of(model, primitive, node);
    const bool separate = mode == TINYGLTF_MODE_TRIANGLES;
    if (separate && all.size() % 3 != 0)
        reject(model.file(), "node {}: {} corners do not make whole triangles", node, all.size());
    std::vector<VertexTriple> triangles;
    for (std::size_t i = 0; i + 2 < all.size(); i += separate ? 3 : 1) {
        triangles.push_back({all[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], all[i + 1], all[i + 2]});
        if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1)
            std::swap(triangles.back()[1], triangles.back()[2]);
    }
    return triangles;
}

std::span<const double> attribute_of(const GltfModel& model, const tinygltf::Primitive& primitive,
                                     const std::string& name, std::size_t width) {
    const auto found = primitive.attributes.find(name);
    const Doubles values =
        found == primitive.attributes.end() ? Doubles{} : model.numbers(found->second, width);
    return values.size() < width * vertex_count_of(model, primitive) ? Doubles{} : values;
}

}  // namespace nusselt::io
