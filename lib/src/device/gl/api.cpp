#include "device/gl/api.hpp"

#include "base/fault.hpp"

namespace nusselt::gl {

namespace {

std::string_view name_of(GLenum error) {
    switch (error) {
        case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
        case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
        case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
        case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
        case GL_OUT_OF_MEMORY: return "GL_OUT_OF_MEMORY";
        case GL_CONTEXT_LOST: return "GL_CONTEXT_LOST";
        default: return "an unlisted error";
    }
}

Texture unfiltered_texture(GLenum target) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return Texture(name);
}

}  // namespace

void check(std::string_view doing) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    fail(error == GL_OUT_OF_MEMORY ? FaultKind::out_of_memory : FaultKind::broken,
         "OpenGL gave {} ({:#x}) while {}", name_of(error), error, doing);
}

Buffer make_buffer(std::size_t bytes, const void* data, GLbitfield flags) {
    auto buffer = create<Buffer>(glCreateBuffers);
    glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), data, flags);
    check(fmt::format("allocating a buffer of {} bytes", bytes));
    return buffer;
}

Texture make_texture(GLenum format, int width, int height) {
    Texture texture = unfiltered_texture(GL_TEXTURE_2D);
    glTextureStorage2D(texture.name(), 1, format, width, height);
    check(fmt::format("allocating an image of {} x {}", width, height));
    return texture;
}

Texture make_texture_array(GLenum format, int width, int height, int layers) {
    Texture texture = unfiltered_texture(GL_TEXTURE_2D_ARRAY);
    glTextureStorage3D(texture.name(), 1, format, width, height, layers);
    check(fmt::format("allocating {} images of {} x {}", layers, width, height));
    return texture;
}

}  // namespace nusselt::gl
