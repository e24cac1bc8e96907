#pragma once

#include <GL/glew.h>

#include <string_view>
#include <utility>

namespace nusselt::gl {

/// Throws Error (path_failed) if OpenGL has an error pending.
void check(std::string_view doing);

inline GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/// The size of the largest buffer that a shader can use.
inline std::size_t max_storage_bytes() {
    GLint64 value = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &value);
    return static_cast<std::size_t>(value);
}

/// Owns the name of an OpenGL object. Its context must be current when this is destroyed.
template <auto& Delete>
class Object {
public:
    Object() = default;
    explicit Object(GLuint name) : name_(name) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object() {
        if (name_ != 0) Delete(name_);
    }

    [[nodiscard]] GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

template <auto& Delete>
void delete_one(GLuint name) {
    Delete(1, &name);
}

using Buffer = Object<delete_one<glDeleteBuffers>>;
using Texture = Object<delete_one<glDeleteTextures>>;
using Framebuffer = Object<delete_one<glDeleteFramebuffers>>;
using VertexArray = Object<delete_one<glDeleteVertexArrays>>;
using Program = Object<glDeleteProgram>;

/// With a function such as glCreateBuffers.
template <typename Kind>
Kind create(void (*function)(GLsizei, GLuint*)) {
    GLuint name = 0;
    function(1, &name);
    return Kind(name);
}

Buffer make_buffer(std::size_t bytes, const void* data = nullptr, GLbitfield flags = 0);
/// One immutable level with nearest filters, as sharing with OpenCL demands.
Texture make_texture_array(GLenum format, int width, int height, int layers);
Texture make_texture(GLenum format, int width, int height);

}  // namespace nusselt::gl
