#include "support/callers_context.hpp"

namespace nusselt::test {

namespace {

constexpr auto switches =
    std::to_array<GLenum>({GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DITHER,
                           GL_COLOR_LOGIC_OP, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB, GL_CLIP_DISTANCE0});

std::map<GLenum, std::array<GLdouble, 4>> read_state() {
    std::map<GLenum, std::array<GLdouble, 4>> state;
    for (const GLenum name : switches) glGetDoublev(name, state[name].data());
    for (const GLenum name : {GL_DEPTH_TEST,
                              GL_DEPTH_FUNC,
                              GL_DEPTH_WRITEMASK,
                              GL_DEPTH_RANGE,
                              GL_COLOR_WRITEMASK,
                              GL_VIEWPORT,
                              GL_POLYGON_MODE,
                              GL_CLIP_ORIGIN,
                              GL_CLIP_DEPTH_MODE,
                              GL_PACK_ALIGNMENT,
                              GL_PACK_ROW_LENGTH,
                              GL_UNPACK_SKIP_PIXELS,
                              GL_PIXEL_PACK_BUFFER_BINDING,
                              GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_DRAW_INDIRECT_BUFFER_BINDING,
                              GL_SHADER_STORAGE_BUFFER_BINDING,
                              GL_DRAW_FRAMEBUFFER_BINDING,
                              GL_READ_FRAMEBUFFER_BINDING,
                              GL_VERTEX_ARRAY_BINDING,
                              GL_CURRENT_PROGRAM,
                              GL_ACTIVE_TEXTURE,
                              GL_TEXTURE_BINDING_2D_ARRAY}) {
        glGetDoublev(name, state[name].data());
    }
    for (const GLenum name :
         {GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE, GL_IMAGE_BINDING_NAME}) {
        for (GLuint i = 0; i < 4; ++i) {
            GLint64 value = 0;
            glGetInteger64i_v(name, i, &value);
            state[name][i] = static_cast<GLdouble>(value);
        }
    }
    return state;
}

}  // namespace

CallersContext::CallersContext(GlContext kind)
    : context_(kind == GlContext::glfw ? gl::make_glfw_context() : gl::make_egl_context()),
      scope_(*context_) {}

void CallersContext::make_state_awkward() {
    buffer_ = gl::make_buffer(4096);
    texture_ = gl::make_texture_array(GL_RGBA8, 4, 4, 1);
    framebuffer_ = gl::create<gl::Framebuffer>(glCreateFramebuffers);
    vertex_array_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
    for (const GLenum name : switches) glEnable(name);
    for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_DRAW_INDIRECT_BUFFER}) {
        glBindBuffer(target, buffer_.name());
    }
    for (GLuint i = 0; i < 4; ++i) glBindBufferRange(GL_SHADER_STORAGE_BUFFER, i, buffer_.name(), 1024, 512);
    glBindImageTexture(0, texture_.name(), 0, GL_TRUE, 0, GL_READ_WRITE, GL_RGBA8);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glBindVertexArray(vertex_array_.name());
    glScissor(0, 0, 1, 1);
    glViewport(3, 4, 5, 6);
    glLogicOp(GL_INVERT);
    glBlendFunc(GL_ZERO, GL_ONE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glDepthRange(0.25, 0.5);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    state_ = read_state();
    ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

void CallersContext::expect_untouched() const {
    ASSERT_TRUE(gl::Binding::current() == context_->binding());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    EXPECT_EQ(read_state(), state_);
}

}  // namespace nusselt::test
