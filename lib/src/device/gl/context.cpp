#include "device/gl/context.hpp"

#include "base/fail.hpp"
#include "device/gl/glfw_context.hpp"

#include <mutex>

namespace nusselt::gl {

namespace {

std::string text_of(const GLubyte* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// GLEW's pointers are global, and serve every context.
void load_functions() {
    static std::once_flag once;
    std::call_once(once, [] {
        glewExperimental = GL_TRUE;
        const GLenum result = glewInit();
        // Without GLX, GLEW complains after it has loaded all that we need.
        if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY) {
            fail(ErrorCode::path_unavailable, "GLEW cannot load OpenGL: {}",
                 text_of(glewGetErrorString(result)));
        }
    });
}

}  // namespace

Context::Context(GlContext kind, std::shared_ptr<void> owner)
    : kind_(kind), owner_(std::move(owner)), binding_(Binding::current()) {
    if (binding_.api == Binding::Api::none) {
        fail(ErrorCode::path_unavailable, "no OpenGL context is current on this thread");
    }
    renderer_ = text_of(glGetString(GL_RENDERER));
    version_ = text_of(glGetString(GL_VERSION));
    if (std::pair(integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)) < std::pair(4, 5)) {
        fail(ErrorCode::path_unavailable, "{} offers OpenGL {}, and 4.5 is needed", renderer_, version_);
    }
    load_functions();
    for (GLint i = integer(GL_NUM_EXTENSIONS) - 1; i >= 0; --i) {
        extensions_.insert(text_of(glGetStringi(GL_EXTENSIONS, i)));
    }
    if (has("GL_EXT_memory_object"))
        glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, device_uuid_.emplace().data());
    if (kind_ != GlContext::current) set_neutral_state();
}

bool Context::is_software() const {
    return renderer_.find("llvmpipe") != std::string::npos || renderer_.find("softpipe") != std::string::npos;
}

bool Context::is_alive() const {
    return kind_ != GlContext::glfw || glfw_is_running();
}

std::shared_ptr<Context> borrow_current_context() {
    return std::make_shared<Context>(GlContext::current, nullptr);
}

Scope::Scope(const Context& context) {
    if (!context.is_alive() || !context.binding().activate()) {
        fail(ErrorCode::path_failed,
             "the OpenGL context on {} cannot be made current: it is gone, or current on another thread",
             context.renderer());
    }
    if (context.kind() == GlContext::current) state_.emplace();
}

Hold::Hold(const Context& context) {
    if (context.kind() != GlContext::current && Binding::current().api == Binding::Api::none)
        scope_.emplace(context);
}

}  // namespace nusselt::gl
