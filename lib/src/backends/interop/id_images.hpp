#pragma once

#include "device/gl/api.hpp"
#include "job/rows/reduction.hpp"

#include <nusselt/engine.hpp>

namespace nusselt::gl {

/// A texture array of ID images, each with its row for a stamp. On the host a pixel is one 32-bit word; in
/// RGBA8, red is its lowest byte.
class IdImages {
public:
    /// The least that OpenGL 4.5, and OpenCL for an image array, must offer.
    static constexpr std::size_t max_layers = 2048;

    IdImages(const ImageShape& shape, IdEncoding encoding);

    [[nodiscard]] const ImageShape& shape() const { return shape_; }
    [[nodiscard]] IdEncoding encoding() const { return encoding_; }
    [[nodiscard]] GLuint texture() const { return texture_.name(); }
    [[nodiscard]] GLenum format() const { return encoding_ == IdEncoding::rgba8 ? GL_RGBA8 : GL_R32UI; }

    /// Writes the start of one row, or several whole ones.
    void write(int layer, int row, std::span<const std::uint32_t> pixels) const;
    void stamp(int layer, std::uint32_t serial) const { write(layer, shape_.height, {&serial, 1}); }

    /// Reads the first layers back. `pixels` must have room for them.
    void read(std::size_t layers, std::span<std::uint32_t> pixels) const;

private:
    ImageShape shape_;
    IdEncoding encoding_;
    Texture texture_;
};

/// Tells a shader which encoding it works on.
std::string_view define_for(IdEncoding encoding);

}  // namespace nusselt::gl
