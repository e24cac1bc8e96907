#pragma once

#include "formats/text/json.hpp"

namespace nusselt::io {

/// The JSON of a .gltf or .glb, checked before TinyGLTF sees it, which would complain in misleading words.
/// Everything throws Error (bad_input).
class GltfDocument {
public:
    GltfDocument(const std::filesystem::path& file, std::string bytes);

    [[nodiscard]] Json as_written() const;

    /// The file for TinyGLTF, without what only a decompressor can give.
    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    [[nodiscard]] bool is_binary() const { return is_binary_; }

    struct Buffer {
        std::string uri;
        std::size_t bytes;
    };
    /// Those in other files.
    [[nodiscard]] const std::vector<Buffer>& buffers() const { return buffers_; }

private:
    void check(Json& root);
    bool hide_compressed(Json& root);
    [[nodiscard]] std::size_t chunk_bytes() const;
    [[nodiscard]] std::string_view json() const;
    void replace_json(std::string text);

    std::filesystem::path file_;
    std::string bytes_;
    std::string written_json_;  // If it has been replaced.
    bool is_binary_;
    std::vector<Buffer> buffers_;
    std::string place_ = "its JSON";
};

/// Whether the extension is about colours alone, and is not applied to them.
bool is_unapplied_look(std::string_view extension);

}  // namespace nusselt::io
