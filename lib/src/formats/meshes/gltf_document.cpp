#include "formats/meshes/gltf_document.hpp"

#include "base/binary.hpp"
#include "base/numbers.hpp"
#include "formats/meshes/gltf_compression.hpp"
#include "formats/meshes/gltf_schema.hpp"
#include "formats/text/text_reader.hpp"

#include <cstring>
#include <set>

namespace nusselt::io {

namespace {

constexpr std::size_t glb_header_bytes = 20;
constexpr std::size_t glb_length_place = 8;
constexpr std::size_t glb_json_length_place = 12;

bool is_honoured(std::string_view extension) {
    static const std::set<std::string_view> honoured{draco_extension,
                                                     meshopt_extension,
                                                     "KHR_mesh_quantization",
                                                     "EXT_mesh_gpu_instancing",
                                                     "KHR_node_visibility",
                                                     "KHR_lights_punctual",
                                                     "KHR_texture_transform",
                                                     "KHR_materials_emissive_strength",
                                                     "KHR_materials_pbrSpecularGlossiness",
                                                     "KHR_materials_transmission"};
    return honoured.contains(extension);
}

bool has_extension(const Json& part, const char* name) {
    return member_or_null(part, "extensions").contains(name);
}

}  // namespace

bool is_unapplied_look(std::string_view extension) {
    const auto has = [extension](std::string_view part) {
        return extension.find(part) != std::string_view::npos;
    };
    return !is_honoured(extension) && !has("displace") &&
           (extension.starts_with("KHR_materials_") || extension.starts_with("KHR_lights_") ||
            has("_texture_"));
}

GltfDocument::GltfDocument(const std::filesystem::path& file, std::string bytes)
    : file_(file), bytes_(std::move(bytes)), is_binary_(bytes_.starts_with("glTF")) {
    if (!is_binary_) bytes_ = decode_text(file, std::move(bytes_));
    if (is_binary_) {
        if (bytes_.size() < glb_header_bytes ||
            load<std::uint32_t>(&bytes_[glb_length_place]) > bytes_.size())
            reject(file, "it ends at byte {}, before the length in its header; is it cut short?",
                   bytes_.size());
        if (load<std::uint32_t>(&bytes_[4]) != 2) reject(file, "only version 2 of glTF can be read");
        const std::size_t length = load<std::uint32_t>(&bytes_[glb_json_length_place]);
        if (glb_header_bytes + length > load<std::uint32_t>(&bytes_[glb_length_place]))
            reject(file, "byte {}: its JSON is longer than the whole file", glb_json_length_place);
    }
    Json root = parse_json(file, json());
    try {
        check(root);
    } catch (const JsonFault& fault) {
        reject(file, "{}: {}", place_, fault.what());
    }
}

std::string_view GltfDocument::json() const {
    const std::string_view all = bytes_;
    return is_binary_ ? all.substr(glb_header_bytes, load<std::uint32_t>(&bytes_[glb_json_length_place]))
                      : all;
}

Json GltfDocument::as_written() const {
    Json root = parse_json(file_, written_json_.empty() ? json() : written_json_);
    make_indices_whole(root);
    return root;
}

void GltfDocument::check(Json& root) {
    const Json& asset = member(root, "asset");
    place_ = "asset";
    if (as_text(member(asset, "version")).starts_with('1'))
        reject(file_, "only version 2 of glTF can be read");
    place_ = "extensionsRequired";
    for (const Json& extension : as_list(member_or_null(root, place_))) {
        if (!is_honoured(as_text(extension)) && !is_unapplied_look(as_text(extension)))
            reject(file_, "it requires the extension {}, which cannot be read; export it without",
                   excerpt(as_text(extension)));
    }
    const bool had_decimals = make_indices_whole(root);
    if (hide_compressed(root) || had_decimals) replace_json(root.dump());
    check_gltf_parts(file_, root, chunk_bytes());
    for (const Json& buffer : as_list(member_or_null(root, "buffers"))) {
        if (buffer.contains("uri") && !as_text(buffer["uri"]).starts_with("data:"))
            buffers_.push_back({as_text(buffer["uri"]), as_count(buffer["byteLength"])});
    }
}

// Where compression is not required, the file has the plain data too. Returns whether it is required.
bool GltfDocument::hide_compressed(Json& root) {
    const Json::array_t& required = as_list(member_or_null(root, "extensionsRequired"));
    const bool has_meshopt = std::count(required.begin(), required.end(), meshopt_extension) > 0;
    const bool has_draco = std::count(required.begin(), required.end(), draco_extension) > 0;
    place_ = "buffers";
    for (std::size_t i = 0; has_meshopt && i < as_list(member_or_null(root, "buffers")).size(); ++i) {
        Json& buffer = root["buffers"][i];
        const Json& note = member_or_null(member_or_null(buffer, "extensions"), meshopt_extension);
        const bool has_data = buffer.contains("uri") || (is_binary_ && i == 0);
        if (!has_data || member_or_null(note, "fallback") == true)
            buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
    }
    place_ = "meshes";
    for (std::size_t i = 0; has_draco && i < as_list(member_or_null(root, "meshes")).size(); ++i) {
        Json& mesh = root["meshes"][i];
        for (std::size_t j = 0; j < as_list(member_or_null(mesh, "primitives")).size(); ++j) {
            if (has_extension(mesh["primitives"][j], draco_extension)) mesh["primitives"][j].erase("indices");
        }
    }
    return has_meshopt || has_draco;
}

std::size_t GltfDocument::chunk_bytes() const {
    if (!is_binary_) return 0;
    const std::size_t start = glb_header_bytes + load<std::uint32_t>(&bytes_[glb_json_length_place]);
    if (start == load<std::uint32_t>(&bytes_[glb_length_place])) return 0;
    constexpr std::size_t lead_bytes = 8;
    const std::size_t length = start + lead_bytes <= bytes_.size() ? load<std::uint32_t>(&bytes_[start]) : 0;
    if (length == 0 || length % 4 != 0 || start + lead_bytes + length > bytes_.size() ||
        bytes_.compare(start + 4, 3, "BIN") != 0)
        reject(file_, "the binary chunk after its JSON is damaged");
    return length;
}

void GltfDocument::replace_json(std::string text) {
    written_json_ = json();
    if (!is_binary_) {
        bytes_ = std::move(text);
        return;
    }
    text.append((4 - text.size() % 4) % 4, ' ');
    bytes_.resize(load<std::uint32_t>(&bytes_[glb_length_place]));
    bytes_.replace(glb_header_bytes, load<std::uint32_t>(&bytes_[glb_json_length_place]), text);
    for (const auto& [place, length] : {std::pair(glb_length_place, to_index(bytes_.size())),
                                        std::pair(glb_json_length_place, to_index(text.size()))})
        std::memcpy(&bytes_[place], &length, sizeof length);
}

}  // namespace nusselt::io
