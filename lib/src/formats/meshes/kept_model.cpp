#include "formats/meshes/kept_model.hpp"

#include "base/text.hpp"
#include "formats/meshes/gltf_compression.hpp"
#include "formats/meshes/gltf_document.hpp"
#include "formats/meshes/gltf_scene.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <set>

namespace nusselt::io {

namespace {

// Every whole number in a part of a document that stands under one of the keys, at any depth.
void collect_numbers(const Json& part, const std::set<std::string_view>& keys, std::set<std::size_t>& numbers,
                     bool is_under = false) {
    if (is_under && part.is_number_integer()) numbers.insert(part.get<std::size_t>());
    if (!part.is_structured()) return;
    for (auto item = part.begin(); item != part.end(); ++item)
        collect_numbers(*item, keys, numbers, is_under || (part.is_object() && keys.contains(item.key())));
}

std::set<std::size_t> numbers_under(const Json& part, const std::set<std::string_view>& keys) {
    std::set<std::size_t> numbers;
    collect_numbers(part, keys, numbers);
    return numbers;
}

std::set<std::size_t> accessors_used_by(const Json& part) {
    return numbers_under(part,
                         {"attributes", "indices", "targets", "input", "output", "inverseBindMatrices"});
}

// From the last to the first.
std::vector<std::size_t> no_longer_used(const std::set<std::size_t>& before, const std::set<std::size_t>& now,
                                        std::size_t count) {
    std::vector<std::size_t> unused;
    std::copy_if(before.rbegin(), before.rend(), std::back_inserter(unused),
                 [&](std::size_t number) { return number < count && !now.contains(number); });
    return unused;
}

void erase_extension(Json& part, const char* name) {
    if (!part.contains("extensions") || !part["extensions"].is_object()) return;
    part["extensions"].erase(name);
    if (part["extensions"].empty()) part.erase("extensions");
}

// A primitive's vertices, once for each place in the lightmap that they have.
struct SplitVertices {
    SplitVertices(std::span<const VertexTriple> triangles, std::span<const MappedCorners> corners) {
        std::map<std::tuple<std::size_t, float, float>, std::size_t> numbers;
        for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
            const glm::vec2 uv = corners[i / 3][i % 3];
            const auto [entry, is_new] =
                numbers.try_emplace({triangles[i / 3][i % 3], uv.x, uv.y}, numbers.size());
            indices.push_back(static_cast<double>(entry->second));
            if (!is_new) continue;
            originals.push_back(triangles[i / 3][i % 3]);
            uvs.insert(uvs.end(), {uv.x, uv.y});
        }
    }

    // An accessor's values for the new vertices.
    [[nodiscard]] std::vector<double> copy(const GltfModel& model, int accessor) const {
        const std::size_t width =
            tinygltf::GetNumComponentsInType(model.at(model->accessors, accessor, "accessor").type);
        const std::span<const double> given = model.numbers(accessor, width);
        std::vector<double> values;
        for (const std::size_t vertex : originals) {
            if ((vertex + 1) * width > given.size())
                reject(model.file(), "accessor {}: it has no element for vertex {}", accessor, vertex);
            std::ranges::copy(given.subspan(vertex * width, width), std::back_inserter(values));
        }
        return values;
    }

    std::vector<std::size_t> originals;
    std::vector<double> uvs;
    std::vector<double> indices;
};

// The triangle of a file, as its scene has it. Nothing if the scene has another.
std::optional<ModelTriangle> find_in_scene(const SceneData& scene, std::size_t face, TrianglePoints points,
                                           bool is_mirrored) {
    const Mesh& source = scene.source;
    if (face >= source.face_sizes.size() || source.face_sizes[face] != 3) return {};
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec known =
            to_vec(source.positions[source.corners[3 * face + (is_mirrored ? (3 - i) % 3 : i)]]);
        if (!(glm::distance(known, points[i]) <= scene.geometry.tolerance.at(scene.geometry.size))) return {};
        points[i] = known - scene.geometry.origin;
    }
    return ModelTriangle{to_index(face), points, is_mirrored != scene.roles[face].flipped};
}

[[noreturn]] void reject_as_changed(const std::filesystem::path& file) {
    reject(file, "it has changed since the scene was read from it");
}

}  // namespace

KeptModel::KeptModel(const SceneData& scene, const std::filesystem::path& name,
                     std::vector<std::string>& warnings) {
    const bool has_gltf = std::ranges::any_of(scene.files, [](const std::filesystem::path& file) {
        return extension_of(file) == ".gltf" || extension_of(file) == ".glb";
    });
    if (has_gltf && scene.files.size() == 1 && !scene.moved_faces) {
        open(scene.files[0], read_bytes(scene.files[0]), warnings);
        find_instances(scene, {});
        return;
    }
    if (has_gltf)
        warnings.push_back(
            fmt::format("the model is rebuilt from its faces, materials and lights, because {}; a single "
                        "glTF file is kept whole",
                        scene.moved_faces ? "objects have moved" : "it comes from several files"));
    ExportedScene exported = export_gltf(scene, name, warnings);
    open(name, std::move(exported.glb), warnings);
    find_instances(scene, exported.triangles);
}

KeptModel::~KeptModel() = default;

void KeptModel::open(const std::filesystem::path& file, std::string bytes,
                     std::vector<std::string>& warnings) {
    const GltfDocument document(file, std::move(bytes));
    model_ = std::make_unique<GltfModel>(file, document);
    const GltfModel& model = *model_;
    editor_.root = document.as_written();
    for (std::size_t i = 0; i < member_or_null(editor_.root, "bufferViews").size(); ++i) {
        const tinygltf::BufferView& view = model->bufferViews[i];
        const std::vector<unsigned char>& data = model.at(model->buffers, view.buffer, "buffer").data;
        if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset)
            reject(file, "buffer view {}: it reaches past the end of its buffer", i);
        editor_.views.emplace_back(data.data() + view.byteOffset,
                                   data.data() + view.byteOffset + view.byteLength);
        erase_extension(editor_.root["bufferViews"][i], meshopt_extension);
    }
    editor_.drop_extension(meshopt_extension);
    embed_images(warnings);
}

void KeptModel::embed_images(std::vector<std::string>& warnings) {
    const GltfModel& model = *model_;
    for (std::size_t i = 0; i < model->images.size(); ++i) {
        Json& image = editor_.root["images"][i];
        if (image.contains("bufferView")) continue;
        const std::vector<unsigned char>& inside = model->images[i].image;
        try {
            if (!editor_.embed(image, inside.empty() ? read_bytes(model.find_file(as_text(image["uri"])))
                                                     : std::string(inside.begin(), inside.end())))
                reject(model.file(), "a GLB cannot hold its format");
        } catch (const Error& error) {
            warnings.push_back(fmt::format("image {} of the model keeps its URI: {}", i, error.what()));
        }
    }
}

// They come in the order in which the scene has its faces.
void KeptModel::find_instances(const SceneData& scene, std::span<const ModelTriangle> exported) {
    const GltfModel& model = *model_;
    std::size_t count = 0;
    const auto add_triangles = [&](const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
        Instance& instance = instances_.back();
        const bool is_mirrored = glm::determinant(transform) < 0;
        const std::span<const double> positions = attribute_of(model, primitive, "POSITION", 3);
        for (const VertexTriple& vertices : triangles_of(model, primitive, instance.node)) {
            TrianglePoints points;
            for (std::size_t i = 0; i < 3; ++i)
                points[i] = transform * glm::dvec4(glm::make_vec3(&positions[3 * vertices[i]]), 1);
            const std::optional<ModelTriangle> found =
                exported.empty() ? find_in_scene(scene, count, points, is_mirrored) : exported[count];
            if (!found) reject_as_changed(model.file());
            instance.triangles.push_back(*found);
            ++count;
        }
    };
    for (const auto& [node, transform] : visible_nodes(model)) {
        const int mesh = model->nodes[node].mesh;
        if (mesh < 0) continue;
        const NodeInstances copies(model, node);
        for (std::size_t i = 0; i < copies.size(); ++i) {
            instances_.push_back({node, mesh, {}});
            for (const tinygltf::Primitive& primitive : model.at(model->meshes, mesh, "mesh").primitives) {
                if (has_faces(primitive)) add_triangles(primitive, transform * copies[i]);
            }
        }
    }
    if (exported.empty() && count != scene.roles.size()) reject_as_changed(model.file());
}

std::string KeptModel::name_of(const Instance& instance) const {
    const std::string& name = (*model_)->nodes[instance.node].name;
    return name.empty() ? fmt::format("node {}", instance.node) : to_utf8(name);
}

std::vector<MappedCorners> KeptModel::second_uvs(const Instance& instance) const {
    std::vector<MappedCorners> mapped;
    for (const tinygltf::Primitive& primitive : (*model_)->meshes[instance.mesh].primitives) {
        if (!has_faces(primitive)) continue;
        const std::span<const double> uvs = attribute_of(*model_, primitive, "TEXCOORD_1", 2);
        if (uvs.empty()) return {};
        for (const auto& [a, b, c] : triangles_of(*model_, primitive, instance.node))
            mapped.push_back(
                {glm::make_vec2(&uvs[2 * a]), glm::make_vec2(&uvs[2 * b]), glm::make_vec2(&uvs[2 * c])});
    }
    return mapped;
}

int KeptModel::next_uv_set(int mesh) const {
    int set = 1;
    for (const tinygltf::Primitive& primitive : (*model_)->meshes[mesh].primitives) {
        while (primitive.attributes.contains(fmt::format("TEXCOORD_{}", set))) ++set;
    }
    return set;
}

void KeptModel::add_uvs(const std::map<int, std::vector<MappedCorners>>& uvs) {
    const Json old_accessors = editor_.root["accessors"];
    Json old_meshes = editor_.root["meshes"];
    free_parts_of(uvs);
    editor_.root["meshes"] = std::move(old_meshes);
    for (const auto& [mesh, corners] : uvs) {
        std::span<const MappedCorners> rest = corners;
        for (std::size_t i = 0; i < (*model_)->meshes[mesh].primitives.size(); ++i) {
            if (is_rewritten(mesh, i)) rewrite(mesh, i, old_accessors, rest);
        }
    }
    for (const std::size_t unused : editor_.free_accessors)
        editor_.root["accessors"][unused] = {
            {"type", "SCALAR"}, {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT}, {"count", 1}};
    if (numbers_under(editor_.root["meshes"], {draco_extension}).empty())
        editor_.drop_extension(draco_extension);
}

bool KeptModel::is_rewritten(int mesh, std::size_t number) const {
    const tinygltf::Primitive& primitive = (*model_)->meshes[mesh].primitives[number];
    return has_faces(primitive) && !triangles_of(*model_, primitive, 0).empty();
}

// Without this, the file would hold all its vertices twice.
void KeptModel::free_parts_of(const std::map<int, std::vector<MappedCorners>>& meshes) {
    Json& root = editor_.root;
    const std::set<std::size_t> accessors = accessors_used_by(root["meshes"]);
    const std::set<std::size_t> views = numbers_under(root, {"bufferView"});
    for (const auto& [mesh, corners] : meshes) {
        for (std::size_t i = 0; i < (*model_)->meshes[mesh].primitives.size(); ++i) {
            if (is_rewritten(mesh, i)) root["meshes"][mesh]["primitives"][i] = nullptr;
        }
    }
    std::set<std::size_t> still_used;
    for (const char* list : {"meshes", "nodes", "skins", "animations", "extensions"})
        still_used.merge(accessors_used_by(member_or_null(root, list)));
    editor_.free_accessors = no_longer_used(accessors, still_used, root["accessors"].size());
    for (const std::size_t accessor : editor_.free_accessors) root["accessors"][accessor] = nullptr;
    editor_.free_views = no_longer_used(views, numbers_under(root, {"bufferView"}), editor_.views.size());
}

void KeptModel::rewrite(int mesh, std::size_t number, const Json& old_accessors,
                        std::span<const MappedCorners>& uvs) {
    const GltfModel& model = *model_;
    const tinygltf::Primitive& given = model->meshes[mesh].primitives[number];
    const std::vector<VertexTriple> triangles = triangles_of(model, given, 0);
    const SplitVertices vertices(triangles, uvs);
    uvs = uvs.subspan(triangles.size());

    Json primitive = editor_.root["meshes"][mesh]["primitives"][number];
    // A decompressed accessor has another number than the file's.
    const auto copy_all = [&](const std::map<std::string, int>& decoded, Json& written) {
        for (const auto& [name, accessor] : decoded) {
            const std::vector<double> values = vertices.copy(model, accessor);
            written[name] = editor_.add_attribute(item_at(old_accessors, written[name], "accessor"), values);
        }
    };
    try {
        copy_all(given.attributes, primitive["attributes"]);
        if (given.targets.size() != member_or_null(primitive, "targets").size())
            throw JsonFault("a morph target is not an object in braces");
        for (std::size_t i = 0; i < given.targets.size(); ++i)
            copy_all(given.targets[i], primitive["targets"][i]);
    } catch (const JsonFault& fault) {
        reject(model.file(), "mesh {}: {}", mesh, fault.what());
    }
    // The sets of a primitive may have no gap.
    const std::size_t added = editor_.add_floats(vertices.uvs, 2);
    for (int set = next_uv_set(mesh); set >= 0; --set)
        primitive["attributes"].emplace(fmt::format("TEXCOORD_{}", set), added);
    primitive["indices"] = editor_.add_indices(vertices.indices);
    if (primitive.contains("mode")) primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
    erase_extension(primitive, draco_extension);
    editor_.root["meshes"][mesh]["primitives"][number] = std::move(primitive);
}

Json& KeptModel::extras(std::optional<int> node) {
    Json& extras = (node ? editor_.root["nodes"][*node] : editor_.root)["extras"];
    if (!extras.is_object()) extras = extras.is_null() ? Json::object() : Json{{"value", extras}};
    return extras;
}

void KeptModel::erase_node_extras(std::initializer_list<const char*> keys) {
    for (Json& node : editor_.root["nodes"]) {
        for (const char* key : keys) {
            if (member_or_null(node, "extras").contains(key)) node["extras"].erase(key);
        }
    }
}

bool KeptModel::has_gpu_instances(int node) const {
    return (*model_)->nodes[node].extensions.contains("EXT_mesh_gpu_instancing");
}

}  // namespace nusselt::io
