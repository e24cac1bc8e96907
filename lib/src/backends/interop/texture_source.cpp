#include "backends/interop/texture_source.hpp"

#include "base/fail.hpp"

namespace nusselt::gl {

TextureSource::TextureSource(GLuint texture, int width, int height) : texture_(texture) {
    if (glIsTexture(texture) == GL_FALSE)
        fail(ErrorCode::bad_input, "{} is not a texture of this context", texture);
    GLint target = 0;
    glGetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
    if (glGetError() != GL_NO_ERROR || (target != GL_TEXTURE_2D && target != GL_TEXTURE_2D_ARRAY)) {
        fail(ErrorCode::bad_input, "texture {} is neither a GL_TEXTURE_2D nor a GL_TEXTURE_2D_ARRAY",
             texture);
    }
    const auto level = [texture](GLenum name) {
        GLint value = 0;
        glGetTextureLevelParameteriv(texture, 0, name, &value);
        return value;
    };
    if (level(GL_TEXTURE_WIDTH) != width || level(GL_TEXTURE_HEIGHT) != height) {
        fail(ErrorCode::bad_input, "texture {} is {} x {}, but the layout is {} x {}", texture,
             level(GL_TEXTURE_WIDTH), level(GL_TEXTURE_HEIGHT), width, height);
    }
    is_array_ = target == GL_TEXTURE_2D_ARRAY;
    layers_ = level(GL_TEXTURE_DEPTH);

    const GLint format = level(GL_TEXTURE_INTERNAL_FORMAT);
    if (format == GL_R32UI) return;
    has_alpha_ = format == GL_RGBA8 || format == GL_RGBA;
    if (!(has_alpha_ || format == GL_RGB8 || format == GL_RGB) || level(GL_TEXTURE_RED_SIZE) != 8) {
        fail(ErrorCode::bad_input, "texture {} has the format {:#x}; IDs need GL_R32UI, GL_RGBA8 or GL_RGB8",
             texture, format);
    }
    encoding_ = IdEncoding::rgba8;
}

// Reading through a framebuffer works on a texture that is not complete, unlike glCopyImageSubData.
void TextureSource::copy(int first, int count, const IdImages& images, std::uint32_t first_stamp) const {
    const auto source = create<Framebuffer>(glCreateFramebuffers);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.name());
    // The caller may have written it with image stores.
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    for (int i = 0; i < count; ++i) {
        if (is_array_) {
            glNamedFramebufferTextureLayer(source.name(), GL_COLOR_ATTACHMENT0, texture_, 0, first + i);
        } else {
            glNamedFramebufferTexture(source.name(), GL_COLOR_ATTACHMENT0, texture_, 0);
        }
        glCopyTextureSubImage3D(images.texture(), 0, 0, 0, i, 0, 0, images.shape().width,
                                images.shape().height);
        images.stamp(i, first_stamp + i);
    }
    check("copying the caller's texture");
}

}  // namespace nusselt::gl
