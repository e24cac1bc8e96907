#include "formats/meshes/gltf_compression.hpp"

#include "base/input_file.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <cstring>
#include <span>

namespace nusselt::io {

namespace {

using Bytes = std::vector<unsigned char>;

std::string text_in(const tinygltf::Value& object, const char* key) {
    return object.Has(key) && object.Get(key).IsString() ? object.Get(key).Get<std::string>() : "";
}

// The decoders assert these rules, where they might have failed.
bool meshopt_allows(const std::string& mode, const std::string& filter, std::size_t count,
                    std::size_t stride) {
    const bool is_plain = filter.empty() || filter == "NONE";
    if (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0))
        return is_plain && (stride == 2 || stride == 4);
    return mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0 &&
           (is_plain || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
            (filter == "OCTAHEDRAL" && stride <= 8));
}

class Decompressor {
public:
    Decompressor(const std::filesystem::path& file, tinygltf::Model& model) : file_(file), model_(model) {}

    void decode_views() {
        for (std::size_t i = 0; i < model_.bufferViews.size(); ++i) {
            place_ = fmt::format("buffer view {}", i);
            const tinygltf::ExtensionMap& extensions = model_.bufferViews[i].extensions;
            if (!extensions.contains(meshopt_extension)) continue;
            const std::size_t stride = model_.bufferViews[i].byteStride;
            model_.bufferViews[i] = add_buffer(decode_meshopt(extensions.at(meshopt_extension)));
            model_.bufferViews[i].byteStride = stride;
        }
    }

    void decode_primitives() {
        for (std::size_t i = 0; i < model_.meshes.size(); ++i) {
            place_ = fmt::format("mesh {}", i);
            for (tinygltf::Primitive& primitive : model_.meshes[i].primitives) {
                if (primitive.extensions.contains(draco_extension) &&
                    primitive.mode >= TINYGLTF_MODE_TRIANGLES)
                    decode_draco(primitive, primitive.extensions.at(draco_extension));
            }
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { reject(file_, "{}: {}", place_, cause); }

    [[nodiscard]] std::size_t whole(const tinygltf::Value& object, const std::string& key) const {
        const double number =
            object.Has(key) && object.Get(key).IsNumber() ? object.Get(key).GetNumberAsDouble() : -1;
        if (!(number >= 0 && number < 0x1p32))
            refuse(fmt::format("its compression needs a whole number for {}", excerpt(key)));
        return static_cast<std::size_t>(number);
    }

    [[nodiscard]] std::span<const unsigned char> stretch(std::size_t buffer, std::size_t offset,
                                                         std::size_t length) const {
        if (buffer >= model_.buffers.size() || offset > model_.buffers[buffer].data.size() ||
            length > model_.buffers[buffer].data.size() - offset)
            refuse("its compressed data reach past the end of their buffer");
        return std::span(model_.buffers[buffer].data).subspan(offset, length);
    }

    Bytes allocate(std::size_t size) {
        if (size > room_) refuse("it does not fit in memory once it is decompressed");
        room_ -= size;
        return Bytes(size);
    }

    tinygltf::BufferView add_buffer(Bytes bytes) {
        tinygltf::BufferView view;
        view.buffer = static_cast<int>(model_.buffers.size());
        view.byteLength = bytes.size();
        model_.buffers.emplace_back().data = std::move(bytes);
        return view;
    }

    Bytes decode_meshopt(const tinygltf::Value& how) {
        const auto packed =
            stretch(whole(how, "buffer"), how.Has("byteOffset") ? whole(how, "byteOffset") : 0,
                    whole(how, "byteLength"));
        const std::size_t count = whole(how, "count");
        const std::size_t stride = whole(how, "byteStride");
        const std::string mode = text_in(how, "mode");
        const std::string filter = text_in(how, "filter");
        if (count == 0 || !meshopt_allows(mode, filter, count, stride))
            refuse(fmt::format("meshopt has no mode {} with the filter {} for {} elements of {} bytes",
                               excerpt(mode), excerpt(filter), count, stride));
        // The format packs no better than 64 to 1.
        if (count * stride > 64 * packed.size()) refuse("its meshopt data are too short for their count");
        Bytes plain = allocate(count * stride);
        auto* decode = &meshopt_decodeVertexBuffer;
        if (mode == "TRIANGLES") decode = &meshopt_decodeIndexBuffer;
        if (mode == "INDICES") decode = &meshopt_decodeIndexSequence;
        if (decode(plain.data(), count, stride, packed.data(), packed.size()) != 0)
            refuse("its meshopt data are damaged");
        if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), count, stride);
        if (filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), count, stride);
        if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), count, stride);
        return plain;
    }

    int add_accessor(Bytes bytes, int component_type, int type, std::size_t count) {
        tinygltf::Accessor& accessor = model_.accessors.emplace_back();
        accessor.bufferView = static_cast<int>(model_.bufferViews.size());
        accessor.componentType = component_type;
        accessor.type = type;
        accessor.count = count;
        model_.bufferViews.push_back(add_buffer(std::move(bytes)));
        return static_cast<int>(model_.accessors.size() - 1);
    }

    void decode_draco(tinygltf::Primitive& primitive, const tinygltf::Value& how) {
        const std::size_t number = whole(how, "bufferView");
        if (number >= model_.bufferViews.size()) refuse(fmt::format("there is no buffer view {}", number));
        const tinygltf::BufferView& view = model_.bufferViews[number];
        const auto packed = stretch(view.buffer, view.byteOffset, view.byteLength);
        draco::DecoderBuffer input;
        input.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
        draco::Mesh mesh;
        try {
            if (!draco::Decoder().DecodeBufferToGeometry(&input, &mesh).ok())
                refuse("its Draco data are damaged");
        } catch (const std::bad_alloc&) {
            refuse("its Draco data are damaged, or do not fit in memory");
        } catch (const std::length_error&) {
            refuse("its Draco data are damaged");
        }

        const std::size_t corners = 3 * std::size_t{mesh.num_faces()};
        Bytes indices = allocate(corners * sizeof(std::uint32_t));
        for (std::size_t i = 0; i < corners; ++i) {
            const std::uint32_t point =
                mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(i / 3)))[i % 3].value();
            std::memcpy(&indices[i * sizeof point], &point, sizeof point);
        }
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.indices = add_accessor(std::move(indices), TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                                         TINYGLTF_TYPE_SCALAR, corners);
        if (!how.Has("attributes")) refuse("its compression lists no attributes");
        for (auto& [name, accessor] : primitive.attributes) {
            if (!how.Get("attributes").Has(name)) continue;
            const int id =
                mesh.GetAttributeIdByUniqueId(static_cast<std::uint32_t>(whole(how.Get("attributes"), name)));
            if (id < 0 || accessor < 0 || accessor >= std::ssize(model_.accessors))
                refuse(fmt::format("the Draco data or the accessor of {} are missing", excerpt(name)));
            mesh.attribute(id)->set_normalized(model_.accessors[accessor].normalized);
            accessor = add_attribute(*mesh.attribute(id), mesh.num_points(), model_.accessors[accessor].type);
        }
    }

    int add_attribute(const draco::PointAttribute& attribute, std::uint32_t points, int type) {
        const auto width = static_cast<std::int8_t>(tinygltf::GetNumComponentsInType(type));
        const std::size_t stride = width * sizeof(float);
        Bytes bytes = allocate(points * stride);
        for (std::uint32_t i = 0; i < points; ++i) {
            const draco::AttributeValueIndex place = attribute.mapped_index(draco::PointIndex(i));
            std::array<float, 16> value{};
            if (place.value() >= attribute.size() || !attribute.ConvertValue(place, width, value.data()))
                refuse("its Draco data are damaged");
            std::memcpy(&bytes[i * stride], value.data(), stride);
        }
        return add_accessor(std::move(bytes), TINYGLTF_COMPONENT_TYPE_FLOAT, type, points);
    }

    const std::filesystem::path& file_;
    tinygltf::Model& model_;
    std::string place_;
    std::size_t room_ = available_memory() / 4;
};

}  // namespace

void decompress(const std::filesystem::path& file, tinygltf::Model& model) {
    const std::vector<std::string>& required = model.extensionsRequired;
    Decompressor decompressor(file, model);
    if (std::ranges::count(required, meshopt_extension) > 0) decompressor.decode_views();
    if (std::ranges::count(required, draco_extension) > 0) decompressor.decode_primitives();
}

}  // namespace nusselt::io
