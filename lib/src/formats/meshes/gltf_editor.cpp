#include "formats/meshes/gltf_editor.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"

#include <tiny_gltf.h>

#include <cmath>
#include <limits>

namespace nusselt::io {

namespace {

template <typename Number>
void append_bytes(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

// Returns the value as it is stored.
template <typename Number>
double append_component(std::string& bytes, double value, bool normalized) {
    using Limits = std::numeric_limits<Number>;
    if constexpr (Limits::is_integer) {
        value = std::round(normalized ? value * Limits::max() : value);
        value = std::fmin(std::fmax(value, Limits::min()), Limits::max());
    }
    append_bytes(bytes, static_cast<Number>(value));
    return static_cast<Number>(value);
}

auto appender_for(int component_type) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return &append_component<std::int8_t>;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return &append_component<std::uint8_t>;
        case TINYGLTF_COMPONENT_TYPE_SHORT: return &append_component<std::int16_t>;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return &append_component<std::uint16_t>;
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return &append_component<std::uint32_t>;
        default: return &append_component<float>;
    }
}

std::size_t width_of(const std::string& type) {
    const std::size_t side = type == "SCALAR" ? 1 : type.back() - '0';
    return type.starts_with("MAT") ? side * side : side;
}

void align(std::string& bytes, char filler = 0) {
    bytes.resize(4 * divide_up(bytes.size(), 4), filler);
}

const char* media_type_of(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return "image/png";
    if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
    if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
    if (bytes.size() > 12 && bytes.substr(8, 4) == "WEBP") return "image/webp";
    return bytes.size() > 12 && bytes.substr(4, 8) == "ftypavif" ? "image/avif" : nullptr;
}

}  // namespace

std::size_t GltfEditor::add(const char* list, Json part) {
    root[list].push_back(std::move(part));
    return root[list].size() - 1;
}

std::size_t GltfEditor::put(const char* list, std::vector<std::size_t>& free_places, Json part) {
    if (free_places.empty()) return add(list, std::move(part));
    const std::size_t place = free_places.back();
    free_places.pop_back();
    root[list][place] = std::move(part);
    return place;
}

std::size_t GltfEditor::add_view(std::string bytes, Json view) {
    const std::size_t place = put("bufferViews", free_views, std::move(view));
    views.resize(std::max(views.size(), place + 1));
    views[place] = std::move(bytes);
    return place;
}

std::size_t GltfEditor::add_accessor(Json form, std::span<const double> values, int target) {
    const std::size_t width = width_of(form.at("type"));
    const std::size_t count = values.size() / width;
    const auto append = appender_for(form.at("componentType"));
    const bool normalized = member_or_null(form, "normalized") == true;
    const bool is_attribute = target == TINYGLTF_TARGET_ARRAY_BUFFER;
    std::string bytes;
    std::vector<double> low(width, std::numeric_limits<double>::infinity());
    std::vector<double> high(width, -low[0]);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double stored = append(bytes, values[i], normalized);
        low[i % width] = std::min(low[i % width], stored);
        high[i % width] = std::max(high[i % width], stored);
        if (is_attribute && (i + 1) % width == 0) align(bytes);
    }
    Json view = {{"target", target}};
    if (is_attribute) view["byteStride"] = bytes.size() / count;
    if (form.contains("min") || form.contains("max")) form.update({{"min", low}, {"max", high}});
    form.erase("sparse");
    form.erase("byteOffset");
    form.update({{"count", count}, {"bufferView", add_view(std::move(bytes), std::move(view))}});
    return put("accessors", free_accessors, std::move(form));
}

std::size_t GltfEditor::add_attribute(Json form, std::span<const double> values) {
    return add_accessor(std::move(form), values, TINYGLTF_TARGET_ARRAY_BUFFER);
}

std::size_t GltfEditor::add_floats(std::span<const double> values, std::size_t width, bool with_bounds) {
    Json form = {{"type", fmt::format("VEC{}", width)}, {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT}};
    if (with_bounds) form["min"] = nullptr;
    return add_attribute(std::move(form), values);
}

std::size_t GltfEditor::add_indices(std::span<const double> vertices) {
    // The largest value of a type restarts a strip.
    const int type = std::ranges::max(vertices) < 0xFFFF ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT
                                                         : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    return add_accessor({{"type", "SCALAR"}, {"componentType", type}}, vertices,
                        TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
}

bool GltfEditor::embed(Json& image, std::string bytes) {
    const char* type = media_type_of(bytes);
    if (type == nullptr) return false;
    image["mimeType"] = type;
    image["bufferView"] = add_view(std::move(bytes), Json::object());
    image.erase("uri");
    return true;
}

void GltfEditor::use_extension(const char* name) {
    Json& used = root["extensionsUsed"];
    if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

void GltfEditor::drop_extension(const char* name) {
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        if (!member_or_null(root, key).is_array()) continue;
        std::erase(root[key].get_ref<Json::array_t&>(), name);
        if (root[key].empty()) root.erase(key);
    }
}

std::string GltfEditor::encode(const std::filesystem::path& name) const {
    Json whole = root;
    std::string data;
    for (std::size_t i = 0; i < views.size(); ++i) {
        whole["bufferViews"][i].update(
            {{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", views[i].size()}});
        align(data += views[i]);
    }
    whole["buffers"] = Json::array({{{"byteLength", data.size()}}});
    std::string text = whole.dump();
    align(text, ' ');
    constexpr std::size_t header_bytes = 28;
    const std::size_t length = header_bytes + text.size() + data.size();
    if (length > 0xFFFFFFFF)
        fail(ErrorCode::cannot_write, "cannot write {}: a GLB holds less than 4 GiB", name.string());
    std::string bytes = "glTF";
    for (const std::size_t number : {std::size_t{2}, length, text.size()})
        append_bytes(bytes, to_index(number));
    bytes.append("JSON").append(text);
    append_bytes(bytes, to_index(data.size()));
    return bytes.append("BIN").append(1, '\0').append(data);
}

}  // namespace nusselt::io
