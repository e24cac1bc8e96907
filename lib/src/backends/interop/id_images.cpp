#include "backends/interop/id_images.hpp"

namespace nusselt::gl {

namespace {

struct HostLayout {
    GLenum format;
    GLenum type;
};

HostLayout host_layout(IdEncoding encoding) {
    if (encoding == IdEncoding::rgba8) return {GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV};
    return {GL_RED_INTEGER, GL_UNSIGNED_INT};
}

}  // namespace

IdImages::IdImages(const ImageShape& shape, IdEncoding encoding)
    : shape_(shape),
      encoding_(encoding),
      texture_(make_texture_array(format(), shape.width, shape.height + 1, shape.layers)) {}

void IdImages::write(int layer, int row, std::span<const std::uint32_t> pixels) const {
    const auto [format, type] = host_layout(encoding_);
    const auto count = static_cast<GLsizei>(pixels.size());
    const GLsizei width = std::min(count, shape_.width);
    glTextureSubImage3D(texture(), 0, 0, row, layer, width, count / width, 1, format, type, pixels.data());
}

// This is glGetTexImage for part of an array, with a bound on the size.
void IdImages::read(std::size_t layers, std::span<std::uint32_t> pixels) const {
    const auto [format, type] = host_layout(encoding_);
    glGetTextureSubImage(texture(), 0, 0, 0, 0, shape_.width, shape_.height + 1, static_cast<GLsizei>(layers),
                         format, type, static_cast<GLsizei>(pixels.size_bytes()), pixels.data());
    check("reading ID images back");
}

std::string_view define_for(IdEncoding encoding) {
    return encoding == IdEncoding::rgba8 ? "#define ENCODING_RGBA8\n" : "#define ENCODING_R32UI\n";
}

}  // namespace nusselt::gl
