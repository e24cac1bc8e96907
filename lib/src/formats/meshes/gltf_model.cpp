#include "formats/meshes/gltf_model.hpp"

#include "base/binary.hpp"
#include "base/limits.hpp"
#include "base/numbers.hpp"
#include "formats/meshes/companion.hpp"
#include "formats/meshes/gltf_compression.hpp"
#include "formats/meshes/gltf_document.hpp"
#include "formats/text/text_reader.hpp"

#include <charconv>
#include <limits>

namespace nusselt::io {

namespace {

struct Component {
    std::size_t bytes;
    double largest;
    double (*load)(const void*);
};

template <typename Number>
constexpr Component component() {
    return {sizeof(Number), std::numeric_limits<Number>::max(),
            [](const void* bytes) { return static_cast<double>(load<Number>(bytes)); }};
}

std::optional<Component> component_of(int type) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return component<std::int8_t>();
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return component<std::uint8_t>();
        case TINYGLTF_COMPONENT_TYPE_SHORT: return component<std::int16_t>();
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return component<std::uint16_t>();
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return component<std::uint32_t>();
        case TINYGLTF_COMPONENT_TYPE_FLOAT: return component<float>();
        default: return {};
    }
}

// All that TinyGLTF may have besides the scene file. It would look for files anywhere, and read any size.
struct Allowance {
    std::map<std::string, std::filesystem::path> files;  // By URI, with its escapes undone.
    std::size_t bytes = available_memory() / 2;

    bool take(std::size_t count, std::string& error) {
        if (count > bytes) error += "its buffers and images do not fit in memory\n";
        return count <= std::exchange(bytes, bytes - std::min(bytes, count));
    }

    tinygltf::FsCallbacks callbacks() {
        const auto exists = [](const std::string& uri, void* self) {
            return static_cast<Allowance*>(self)->files.contains(uri);
        };
        const auto read = [](std::vector<unsigned char>* out, std::string* error, const std::string& uri,
                             void* self) {
            const std::filesystem::path& file = static_cast<Allowance*>(self)->files.at(uri);
            if (!static_cast<Allowance*>(self)->take(std::filesystem::file_size(file), *error)) return false;
            const std::string content = read_bytes(file);
            out->assign(content.begin(), content.end());
            return true;
        };
        tinygltf::FsCallbacks all{};
        all.FileExists = exists;
        all.ExpandFilePath = [](const std::string& uri, void* /*self*/) { return uri; };
        all.ReadWholeFile = read;
        // If any were null, later versions of TinyGLTF would keep their own access to files.
        all.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
            return false;
        };
        set_size_callback(all);
        all.user_data = this;
        return all;
    }

    // Only later versions have this.
    template <typename Callbacks>
    static void set_size_callback(Callbacks& all) {
        if constexpr (requires { all.GetFileSizeInBytes; }) {
            all.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& uri, void* self) {
                *size = std::filesystem::file_size(static_cast<Allowance*>(self)->files.at(uri));
                return true;
            };
        }
    }
};

bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* error, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* allowance) {
    if (size < 0 || !static_cast<Allowance*>(allowance)->take(2 * static_cast<std::size_t>(size), *error))
        return false;
    image->image.assign(bytes, bytes + size);
    return true;
}

std::string without_escapes(std::string_view uri) {
    std::string plain;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
        plain += is_escape ? static_cast<char>(byte) : uri[i];
        if (is_escape) i += 2;
    }
    return plain;
}

}  // namespace

GltfModel::GltfModel(const std::filesystem::path& file)
    : GltfModel(file, GltfDocument(file, read_bytes(file))) {}

GltfModel::GltfModel(std::filesystem::path file, const GltfDocument& document) : file_(std::move(file)) {
    const std::string& bytes = document.bytes();
    Allowance allowance;
    for (const auto& [uri, size] : document.buffers()) {
        const std::filesystem::path found = find_file(uri);
        std::error_code ignored;
        if (const std::size_t present = std::filesystem::file_size(found, ignored); present != size)
            reject(file_, "the buffer {} should have {} bytes, and has {}", excerpt(uri), size, present);
        // TinyGLTF takes a plus for a blank.
        std::string spelling = uri;
        std::replace(spelling.begin(), spelling.end(), '+', ' ');
        allowance.files[without_escapes(spelling)] = found;
    }
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_encoded, &allowance);
    loader.SetFsCallbacks(allowance.callbacks());
    std::string error;
    std::string warning;

    bool loaded = false;
    try {
        loaded = document.is_binary()
                     ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                                   reinterpret_cast<const unsigned char*>(bytes.data()),
                                                   to_index(bytes.size()), "")
                     : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(),
                                                  to_index(bytes.size()), "");
    } catch (const std::exception& exception) {
        error = exception.what();
    }
    // TinyGLTF drops some broken primitives and carries on, which would shift the rows.
    if (!loaded || error.find("Primitive") != std::string::npos)
        reject(file_, "it is not valid glTF: {}",
               to_utf8(error.substr(0, std::min<std::size_t>(error.find('\n'), 200))));
    decompress(file_, model_);
}

std::vector<std::string> GltfModel::named_files() const {
    std::vector<std::string> names;
    const auto add = [&](const auto& parts) {
        for (const auto& part : parts) {
            if (!part.uri.empty() && !part.uri.starts_with("data:"))
                names.push_back(without_escapes(part.uri));
        }
    };
    add(model_.buffers);
    add(model_.images);
    return names;
}

std::filesystem::path GltfModel::find_file(std::string_view uri) const {
    try {
        return find_companion(file_, file_, without_escapes(uri));
    } catch (const Error& error) {
        reject(file_, "{}", error.what());
    }
}

const std::vector<double>& GltfModel::numbers(int accessor, std::size_t width) const {
    const tinygltf::Accessor& a = at(model_.accessors, accessor, "accessor");
    if (tinygltf::GetNumComponentsInType(a.type) != static_cast<int>(width)) {
        reject(file_, "accessor {}: its elements should have {} components", accessor, width);
    }
    if (const auto found = decoded_.find(accessor); found != decoded_.end()) return found->second;
    if (a.count > room_for_numbers_ / width)
        reject(file_, "accessor {}: its {} elements do not fit in memory", accessor, a.count);
    room_for_numbers_ -= a.count * width;
    return decoded_[accessor] = decode(accessor, width);
}

std::vector<double> GltfModel::decode(int accessor, std::size_t width) const {
    const tinygltf::Accessor& a = model_.accessors[accessor];
    std::vector<double> values;
    if (a.bufferView >= 0) {
        values = read({a.bufferView, a.byteOffset, a.componentType, a.count, width, a.normalized}, accessor);
    } else if (a.sparse.isSparse && a.count <= 3 * max_faces()) {
        values.resize(a.count * width);
    } else {
        reject(file_, "accessor {}: it has no data", accessor);
    }
    if (!a.sparse.isSparse) return values;

    const auto& [count, indices, changes] = std::tie(a.sparse.count, a.sparse.indices, a.sparse.values);
    const auto size = [](auto value) { return static_cast<std::size_t>(value); };
    const auto places =
        read({indices.bufferView, size(indices.byteOffset), indices.componentType, size(count), 1, false},
             accessor);
    const auto changed = read(
        {changes.bufferView, size(changes.byteOffset), a.componentType, size(count), width, a.normalized},
        accessor);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (!(places[i] >= 0 && places[i] < static_cast<double>(a.count))) {
            reject(file_, "accessor {}: the sparse index {} is out of range", accessor, places[i]);
        }
        std::copy_n(&changed[i * width], width, &values[size(places[i]) * width]);
    }
    return values;
}

std::vector<double> GltfModel::read(const Stretch& stretch, int accessor) const {
    const std::optional<Component> kind = component_of(stretch.component_type);
    if (!kind) reject(file_, "accessor {}: {} is not a component type", accessor, stretch.component_type);
    const tinygltf::BufferView& view = at(model_.bufferViews, stretch.view, "buffer view");
    const std::vector<unsigned char>& buffer = at(model_.buffers, view.buffer, "buffer").data;
    const std::size_t element_bytes = kind->bytes * stretch.width;
    const std::size_t stride = view.byteStride == 0 ? element_bytes : view.byteStride;
    const bool fits = view.byteOffset <= buffer.size() &&
                      view.byteLength <= buffer.size() - view.byteOffset &&
                      stretch.offset <= view.byteLength && stretch.count <= view.byteLength &&
                      (stretch.count == 0 ||
                       stretch.offset + (stretch.count - 1) * stride + element_bytes <= view.byteLength);
    if (!fits)
        reject(file_, "accessor {}: its {} elements reach past the end of their buffer", accessor,
               stretch.count);

    std::vector<double> values;
    values.reserve(stretch.count * stretch.width);
    for (std::size_t i = 0; i < stretch.count; ++i) {
        for (std::size_t part = 0; part < stretch.width; ++part) {
            const double value =
                kind->load(&buffer[view.byteOffset + stretch.offset + i * stride + part * kind->bytes]);
            values.push_back(stretch.normalized ? std::max(value / kind->largest, -1.0) : value);
        }
    }
    return values;
}

}  // namespace nusselt::io
