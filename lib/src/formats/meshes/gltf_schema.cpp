#include "formats/meshes/gltf_schema.hpp"

#include "base/input_file.hpp"
#include "base/text.hpp"

#include <cmath>
#include <set>

namespace nusselt::io {

namespace {

bool make_whole(Json& value) {
    if (value.is_structured()) {
        bool changed = false;
        for (Json& item : value) changed |= item.is_number() && make_whole(item);
        return changed;
    }
    const double number = value.is_number_float() ? value.get<double>() : 0.5;
    if (number != std::floor(number) || std::abs(number) > 0x1p53) return false;
    value = static_cast<std::int64_t>(number);
    return true;
}

// TinyGLTF takes an image's place in its buffer on trust.
void check_image_view(const Json& root, const Json& number) {
    const Json& view = item_at(member_or_null(root, "bufferViews"), number, "buffer view");
    const Json& buffer = item_at(member_or_null(root, "buffers"), member(view, "buffer"), "buffer");
    const std::size_t offset = view.contains("byteOffset") ? as_count(view["byteOffset"]) : 0;
    const std::size_t length = as_count(member(view, "byteLength"));
    if (length < 1 || offset + length > as_count(member(buffer, "byteLength")))
        throw JsonFault("the image reaches past the end of its buffer");
}

void check_primitive(const Json& root, const Json& primitive) {
    member(primitive, "attributes");
    if (!primitive.contains("indices") || primitive["indices"] == -1) return;
    const Json& accessor = item_at(member_or_null(root, "accessors"), primitive["indices"], "accessor");
    if (!accessor.contains("bufferView")) throw JsonFault("the accessor of its indices has no data");
    item_at(member_or_null(root, "bufferViews"), accessor["bufferView"], "buffer view");
}

void check_buffer(const Json& buffer, std::size_t chunk_bytes) {
    const std::size_t size = as_count(member(buffer, "byteLength"));
    if (size == 0) throw JsonFault("it is empty");
    if (chunk_bytes > 0 && !buffer.contains("uri")) {
        if (size <= chunk_bytes) return;
        throw JsonFault(fmt::format("it should have {} bytes, and the file has {}", size, chunk_bytes));
    }
    const std::string& uri = as_text(member(buffer, "uri"));
    if (!uri.starts_with("data:")) return;
    const auto start = uri.begin() + static_cast<std::ptrdiff_t>(uri.find(',') + 1);
    const auto end = std::find_if_not(
        start, uri.end(), [](unsigned char c) { return std::isalnum(c) != 0 || c == '+' || c == '/'; });
    if (const auto present = static_cast<std::size_t>(end - start) * 3 / 4; present != size)
        throw JsonFault(fmt::format("it should have {} bytes, and its base64 has {}", size, present));
}

void check_accessor(const Json& accessor) {
    static const std::set<std::string_view> types{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    as_count(member(accessor, "count"));
    if (const std::string& type = as_text(member(accessor, "type")); !types.contains(type))
        throw JsonFault(fmt::format("{} is not a type of accessor", excerpt(type)));
    if (const std::size_t type = as_count(member(accessor, "componentType")); type < 5120 || type > 5130)
        throw JsonFault(fmt::format("{} is not a component type", type));
    if (!accessor.contains("sparse")) return;
    const Json& sparse = accessor["sparse"];
    as_count(member(sparse, "count"));
    for (const char* key : {"bufferView", "componentType"}) as_count(member(member(sparse, "indices"), key));
    as_count(member(member(sparse, "values"), "bufferView"));
}

}  // namespace

bool make_indices_whole(Json& part) {
    static const std::set<std::string_view> keys{
        "attributes",    "buffer", "bufferView", "byteLength", "byteOffset", "byteStride", "children",
        "componentType", "count",  "index",      "indices",    "light",      "material",   "mesh",
        "mode",          "nodes",  "scene",      "skin",       "source",     "texCoord"};
    if (!part.is_structured()) return false;
    bool changed = false;
    for (auto item = part.begin(); item != part.end(); ++item) {
        if (part.is_object() && keys.contains(item.key())) changed |= make_whole(*item);
        changed |= make_indices_whole(*item);
    }
    return changed;
}

void check_gltf_parts(const std::filesystem::path& file, const Json& root, std::size_t chunk_bytes) {
    const auto for_each = [&](const Json& parent, const char* key, std::string_view kind, const auto& check) {
        if (!parent.contains(key)) return;
        const Json& parts = parent[key];
        if (!parts.is_array() && !parts.is_null()) reject(file, "{} must be a list", excerpt(key));
        for (std::size_t i = 0; i < parts.size(); ++i) {
            try {
                if (!parts[i].is_object()) throw JsonFault("it is not an object in braces");
                check(parts[i]);
            } catch (const JsonFault& fault) {
                reject(file, "{} {}: {}", kind, i, fault.what());
            }
        }
    };
    const auto nothing = [](const Json& /*part*/) {};
    for_each(root, "scenes", "scene", nothing);
    for_each(root, "nodes", "node", nothing);
    for_each(root, "materials", "material", nothing);
    for_each(root, "textures", "texture", nothing);
    for_each(root, "buffers", "buffer", [&](const Json& buffer) { check_buffer(buffer, chunk_bytes); });
    for_each(root, "bufferViews", "buffer view", [](const Json& view) {
        for (const char* key : {"buffer", "byteLength"}) as_count(member(view, key));
    });
    for_each(root, "accessors", "accessor", check_accessor);
    for_each(root, "meshes", "mesh", [&](const Json& mesh) {
        for (const Json& primitive : as_list(member_or_null(mesh, "primitives")))
            check_primitive(root, primitive);
    });
    for_each(root, "images", "image", [&](const Json& image) {
        if (image.contains("bufferView")) return check_image_view(root, image["bufferView"]);
        as_text(member(image, "uri"));
    });
    if (!root.contains("extensions") || !root["extensions"].contains("KHR_lights_punctual")) return;
    for_each(root["extensions"]["KHR_lights_punctual"], "lights", "light", [](const Json& light) {
        if (as_text(member(light, "type")) == "spot" && !member(light, "spot").is_object())
            throw JsonFault("'spot' is not an object in braces");
    });
}

}  // namespace nusselt::io
