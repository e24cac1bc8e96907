#include "formats/meshes/glb_writer.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/output_file.hpp"
#include "geometry/vector.hpp"

#include <tiny_gltf.h>

#include <cstring>
#include <numbers>
#include <ostream>

namespace nusselt::io {

namespace {

constexpr const char* unlit = "KHR_materials_unlit";

// Returns the number of the part.
template <typename Part>
int add(std::vector<Part>& parts, Part part) {
    parts.push_back(std::move(part));
    return static_cast<int>(parts.size()) - 1;
}

template <typename Values>
int add_view(tinygltf::Model& model, const Values& values, int target) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = std::span(values).size_bytes();
    view.target = target;
    data.resize(4 * divide_up(data.size() + view.byteLength, 4));
    std::memcpy(&data[view.byteOffset], values.data(), view.byteLength);
    return add(model.bufferViews, view);
}

template <typename Values>
int add_accessor(tinygltf::Model& model, const Values& values, std::size_t count, int type) {
    const bool are_indices = type == TINYGLTF_TYPE_SCALAR;
    tinygltf::Accessor accessor;
    accessor.bufferView = add_view(
        model, values, are_indices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER);
    accessor.componentType =
        are_indices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = count;
    accessor.type = type;
    return add(model.accessors, accessor);
}

int add_positions(tinygltf::Model& model, std::span<const GlbWriter::Floats> positions) {
    const int number = add_accessor(model, positions, positions.size(), TINYGLTF_TYPE_VEC3);
    Box bounds;
    for (const auto& [x, y, z] : positions) bounds.add(Vec(x, y, z));
    model.accessors.back().minValues = {bounds.low.x, bounds.low.y, bounds.low.z};
    model.accessors.back().maxValues = {bounds.high.x, bounds.high.y, bounds.high.z};
    return number;
}

void add_material(tinygltf::Model& model, const std::string& png) {
    tinygltf::Material& material = model.materials.emplace_back();
    material.name = "baked";
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.extensions[unlit] = tinygltf::Value(tinygltf::Value::Object{});
    model.extensionsUsed = {unlit};
    if (png.empty()) return;
    // No smaller levels: they would mix the charts.
    tinygltf::Sampler& sampler = model.samplers.emplace_back();
    sampler.minFilter = sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = sampler.wrapT = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
    model.images.emplace_back().mimeType = "image/png";
    model.images[0].bufferView = add_view(model, png, 0);
    tinygltf::Texture& texture = model.textures.emplace_back();
    material.pbrMetallicRoughness.baseColorTexture.index = texture.sampler = texture.source = 0;
}

}  // namespace

GlbWriter::GlbWriter(std::vector<std::string> object_names, const Vec3& origin, UpAxis up)
    : names_(std::move(object_names)), origin_(origin), up_(up), parts_(names_.size()) {}

void GlbWriter::add_corner(std::uint32_t object, const Floats& position, const Floats& paint) {
    Part& part = parts_[object];
    const auto [entry, is_new] = part.numbers.try_emplace({position, paint}, to_index(part.positions.size()));
    part.corners.push_back(entry->second);
    if (!is_new) return;
    part.positions.push_back(position);
    part.paints.insert(part.paints.end(), paint.begin(), paint.end() - (png_.empty() ? 0 : 1));
}

void GlbWriter::write(const std::filesystem::path& file) const {
    tinygltf::Model model;
    model.asset.generator = "Nusselt";
    model.buffers.resize(1);
    add_material(model, png_);

    tinygltf::Node root;
    root.name = "scene";
    root.translation = {origin_.begin(), origin_.end()};
    if (!note_.empty())
        root.extras = tinygltf::Value(tinygltf::Value::Object{{"note", tinygltf::Value(note_)}});
    if (up_ == UpAxis::z) {
        root.translation = {origin_[0], origin_[2], -origin_[1]};
        root.rotation = {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2};
    }
    for (std::size_t object = 0; object < parts_.size(); ++object) {
        const Part& part = parts_[object];
        if (part.positions.empty()) continue;
        tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.material = 0;
        primitive.attributes["POSITION"] = add_positions(model, part.positions);
        // Engines look for a lightmap's coordinates in the second set.
        for (const char* name :
             png_.empty() ? std::vector{"COLOR_0"} : std::vector{"TEXCOORD_0", "TEXCOORD_1"})
            primitive.attributes[name] = add_accessor(model, part.paints, part.positions.size(),
                                                      png_.empty() ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_VEC2);
        primitive.indices = add_accessor(model, part.corners, part.corners.size(), TINYGLTF_TYPE_SCALAR);
        tinygltf::Node node;
        node.name = names_[object];
        node.mesh = static_cast<int>(model.meshes.size()) - 1;
        root.children.push_back(add(model.nodes, node));
    }
    model.scenes.emplace_back().nodes = {add(model.nodes, root)};
    model.defaultScene = 0;

    write_file(file, [&](std::ostream& out) {
        tinygltf::TinyGLTF writer;
        // The image is encoded already.
        writer.SetImageWriter(nullptr, nullptr);
        if (!writer.WriteGltfSceneToStream(&model, out, false, true)) out.setstate(std::ios::failbit);
        if (out.tellp() > 0xFFFFFFFF)
            fail(ErrorCode::cannot_write, "cannot write {}: a GLB holds less than 4 GiB", file.string());
    });
}

}  // namespace nusselt::io
