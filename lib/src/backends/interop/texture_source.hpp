#pragma once

#include "backends/interop/id_images.hpp"

namespace nusselt::gl {

/// A caller's texture of IDs. We copy from it, because sharing it would bind the caller to OpenCL's rules
/// on its filters, levels and lifetime.
class TextureSource {
public:
    /// Throws Error (bad_input) unless it is a texture of that size that can hold IDs.
    TextureSource(GLuint texture, int width, int height);

    [[nodiscard]] IdEncoding encoding() const { return encoding_; }
    [[nodiscard]] bool has_alpha() const { return has_alpha_; }
    [[nodiscard]] int layers() const { return layers_; }

    /// Copies layers from `first` on to the first layers of `images`, and stamps them.
    void copy(int first, int count, const IdImages& images, std::uint32_t first_stamp) const;

private:
    GLuint texture_;
    bool is_array_ = false;
    bool has_alpha_ = true;
    int layers_ = 1;
    IdEncoding encoding_ = IdEncoding::r32ui;
};

}  // namespace nusselt::gl
