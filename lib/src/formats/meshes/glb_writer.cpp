#include "formats/meshes/glb_writer.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/output_file.hpp"

#include <nlohmann/json.hpp>

#include <numbers>
#include <ostream>

namespace nusselt::io {

namespace {

using Json = nlohmann::json;

// glTF's own numbers.
enum Code {
    unsigned_int = 5125,
    single = 5126,
    linear = 9729,
    clamp_to_edge = 33071,
    vertices = 34962,
    indices = 34963
};

struct Document {
    Json json = Json::object();
    std::string binary;

    template <typename Values>
    std::size_t add_view(const Values& values, std::optional<Code> target) {
        const auto bytes = std::as_bytes(std::span(values));
        Json view{{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}};
        if (target) view["target"] = *target;
        binary.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        binary.resize(4 * divide_up(binary.size(), 4));
        return add("bufferViews", std::move(view));
    }

    template <typename Values>
    std::size_t add_accessor(const Values& values, std::size_t count, const char* type, Code target,
                             Json more = Json::object()) {
        more.update({{"bufferView", add_view(values, target)},
                     {"componentType", target == indices ? unsigned_int : single},
                     {"count", count},
                     {"type", type}});
        return add("accessors", std::move(more));
    }

    std::size_t add(const char* kind, Json part) {
        json[kind].push_back(std::move(part));
        return json[kind].size() - 1;
    }
};

Json bounds_of(std::span<const GlbWriter::Floats> positions) {
    GlbWriter::Floats low = positions[0];
    GlbWriter::Floats high = low;
    for (const GlbWriter::Floats& position : positions) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], position[axis]);
            high[axis] = std::max(high[axis], position[axis]);
        }
    }
    return {{"min", low}, {"max", high}};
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
    Document document;
    Json& json = document.json;
    json["asset"] = {{"version", "2.0"}, {"generator", "Nusselt"}};
    json["extensionsUsed"] = {"KHR_materials_unlit"};
    Json surface{{"metallicFactor", 0}};
    if (!png_.empty()) {
        // No smaller levels: they would mix the charts.
        document.add("samplers", {{"magFilter", linear},
                                  {"minFilter", linear},
                                  {"wrapS", clamp_to_edge},
                                  {"wrapT", clamp_to_edge}});
        document.add("images", {{"bufferView", document.add_view(png_, {})}, {"mimeType", "image/png"}});
        surface["baseColorTexture"]["index"] = document.add("textures", {{"sampler", 0}, {"source", 0}});
    }
    document.add("materials", {{"name", "baked"},
                               {"pbrMetallicRoughness", surface},
                               {"extensions", {{"KHR_materials_unlit", Json::object()}}}});

    Json root{{"name", "scene"}, {"translation", origin_}};
    if (!note_.empty()) root["extras"]["note"] = note_;
    if (up_ == UpAxis::z) {
        root["translation"] = {origin_[0], origin_[2], -origin_[1]};
        root["rotation"] = {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2};
    }
    for (std::size_t object = 0; object < parts_.size(); ++object) {
        const Part& part = parts_[object];
        const std::size_t count = part.positions.size();
        if (count == 0) continue;
        Json attributes{{"POSITION", document.add_accessor(part.positions, count, "VEC3", vertices,
                                                           bounds_of(part.positions))}};
        const std::size_t paint =
            document.add_accessor(part.paints, count, png_.empty() ? "VEC3" : "VEC2", vertices);
        attributes.update(png_.empty() ? Json{{"COLOR_0", paint}} : Json{{"TEXCOORD_0", paint}});
        // Engines look for a lightmap's coordinates in the second set.
        if (!png_.empty())
            attributes["TEXCOORD_1"] = document.add_accessor(part.paints, count, "VEC2", vertices);
        const Json primitive{
            {"attributes", attributes},
            {"material", 0},
            {"indices", document.add_accessor(part.corners, part.corners.size(), "SCALAR", indices)}};
        const std::size_t mesh = document.add("meshes", {{"primitives", Json::array({primitive})}});
        root["children"].push_back(document.add("nodes", {{"name", names_[object]}, {"mesh", mesh}}));
    }
    json["scene"] = document.add("scenes", {{"nodes", Json::array({document.add("nodes", root)})}});
    document.add("buffers", {{"byteLength", document.binary.size()}});

    std::string text = json.dump();
    text.resize(4 * divide_up(text.size(), 4), ' ');
    const std::size_t size = 28 + text.size() + document.binary.size();
    if (size > 0xFFFFFFFF)
        fail(ErrorCode::cannot_write, "cannot write {}: a GLB holds less than 4 GiB", file.string());
    write_file(file, [&](std::ostream& out) {
        const auto word = [](std::size_t value) {
            const std::uint32_t low = to_index(value);
            return std::string(reinterpret_cast<const char*>(&low), sizeof low);
        };
        out << "glTF" << word(2) << word(size) << word(text.size()) << "JSON" << text;
        out << word(document.binary.size()) << "BIN" << '\0' << document.binary;
    });
}

}  // namespace nusselt::io
