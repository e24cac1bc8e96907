#include "device/gl/binding.hpp"

#include <EGL/egl.h>
#include <GL/glx.h>

#include <bit>

namespace nusselt::gl {

Binding Binding::current() {
    if (GLXContext glx = glXGetCurrentContext()) {
        return {Api::glx, glXGetCurrentDisplay(), glx, glXGetCurrentDrawable(), glXGetCurrentReadDrawable()};
    }
    if (EGLContext egl = eglGetCurrentContext()) {
        return {Api::egl, eglGetCurrentDisplay(), egl,
                std::bit_cast<std::uintptr_t>(eglGetCurrentSurface(EGL_DRAW)),
                std::bit_cast<std::uintptr_t>(eglGetCurrentSurface(EGL_READ))};
    }
    return {};
}

bool Binding::activate() const {
    const Binding now = current();
    if (now == *this) return true;
    // A thread cannot hold a context of each API, so the old one goes first.
    if (now.api == Api::glx) glXMakeContextCurrent(static_cast<Display*>(now.display), 0, 0, nullptr);
    if (now.api == Api::egl) eglMakeCurrent(now.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (api == Api::glx) {
        return glXMakeContextCurrent(static_cast<Display*>(display), draw, read,
                                     static_cast<GLXContext>(context)) != 0;
    }
    if (api == Api::egl) {
        return eglMakeCurrent(display, std::bit_cast<EGLSurface>(draw), std::bit_cast<EGLSurface>(read),
                              context) == EGL_TRUE;
    }
    return true;
}

}  // namespace nusselt::gl
