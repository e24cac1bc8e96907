#pragma once

#include "device/gl/context.hpp"
#include "support/paths.hpp"

namespace nusselt::test {

/// Plays a renderer with a context of its own, in a state that would ruin our drawing and copying.
class CallersContext {
public:
    /// A window if there is a display, since that is where the most drivers share.
    static GlContext best_kind() { return has_display() ? GlContext::glfw : GlContext::egl; }

    explicit CallersContext(GlContext kind = best_kind());

    void make_state_awkward();
    /// Whether this context is still current, in that state, with no error pending.
    void expect_untouched() const;

private:
    std::shared_ptr<gl::Context> context_;
    gl::Scope scope_;
    gl::Buffer buffer_;
    gl::Texture texture_;
    gl::Framebuffer framebuffer_;
    gl::VertexArray vertex_array_;
    std::map<GLenum, std::array<GLdouble, 4>> state_;
};

}  // namespace nusselt::test
