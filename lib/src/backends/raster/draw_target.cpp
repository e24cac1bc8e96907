#include "backends/raster/draw_target.hpp"

#include "base/fail.hpp"

namespace nusselt::gl {

DrawTarget::DrawTarget(const IdImages& images)
    : images_(images),
      depth_(make_texture_array(GL_DEPTH_COMPONENT32F, images.shape().width, images.shape().height + 1,
                                images.shape().layers)) {
    glNamedFramebufferTexture(framebuffer_.name(), GL_COLOR_ATTACHMENT0, images.texture(), 0);
    glNamedFramebufferTexture(framebuffer_.name(), GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    const GLenum status = glCheckNamedFramebufferStatus(framebuffer_.name(), GL_DRAW_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        fail(ErrorCode::path_failed, "OpenGL cannot draw into the ID images (status {:#x})", status);
}

void DrawTarget::begin(float depth) const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    if (images_.encoding() == IdEncoding::rgba8) {
        glClearBufferfv(GL_COLOR, 0, std::array{1.0F, 1.0F, 1.0F, 1.0F}.data());
    } else {
        glClearBufferuiv(GL_COLOR, 0, std::array{~0U, ~0U, ~0U, ~0U}.data());
    }
    glClearBufferfv(GL_DEPTH, 0, &depth);
    glEnable(GL_DEPTH_TEST);
}

}  // namespace nusselt::gl
