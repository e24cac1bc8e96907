// What OpenGL does after a reset of the GPU. This library comes before OpenGL's, so its glGetError is the one
// that a test's own process calls.
#include <GL/glew.h>

#include "layer/state.hpp"

#include <dlfcn.h>

namespace nusselt::layer {

namespace {

// A hint that nothing uses marks a lost context, since the next one may get the same address.
constexpr GLenum mark = GL_LINE_SMOOTH_HINT;
bool has_lost_any = false;

GLint state_of(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

}  // namespace

void lose_gl_context() {
    const auto* version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    if (version == nullptr) return;
    // The rule is Mesa's. NVIDIA does not report the strategy that was asked for.
    require(std::string_view(version).find("Mesa") == std::string_view::npos ||
                state_of(GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET,
            "radeonsi would have ended the process");
    glHint(mark, GL_FASTEST);
    has_lost_any = true;
}

}  // namespace nusselt::layer

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" GLenum glGetError() {
    using namespace nusselt::layer;
    static const auto real = reinterpret_cast<GLenum (*)()>(dlsym(RTLD_NEXT, "glGetError"));
    return has_lost_any && state_of(mark) == GL_FASTEST ? GL_CONTEXT_LOST : real();
}
