#include "device/gl/context.hpp"

#include "base/fail.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <vector>

namespace nusselt::gl {

namespace {

template <typename Function>
Function look_up(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// One for each device, hardware first. Mesa's surfaceless display is the last resort.
std::vector<EGLDisplay> list_displays() {
    const auto query_devices = look_up<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto query_string = look_up<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (query_devices == nullptr ||
        query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count) != EGL_TRUE) {
        count = 0;
    }
    devices.resize(count);
    std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
        const char* extensions = query_string == nullptr ? nullptr : query_string(device, EGL_EXTENSIONS);
        return extensions == nullptr ||
               std::string_view(extensions).find("device_software") == std::string_view::npos;
    });

    std::vector<EGLDisplay> displays;
    displays.reserve(devices.size() + 1);
    for (EGLDeviceEXT device : devices)
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
    std::erase(displays, EGL_NO_DISPLAY);
    return displays;
}

// The display is never terminated: the caller may be using it too.
std::shared_ptr<Context> open_context(EGLDisplay display) {
    if (eglInitialize(display, nullptr, nullptr) != EGL_TRUE) {
        fail(ErrorCode::path_unavailable, "eglInitialize failed ({:#x})", eglGetError());
    }
    const auto create = [display](EGLint on_reset) {
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               5,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               on_reset,
                                               EGL_LOSE_CONTEXT_ON_RESET,
                                               EGL_NONE};
        return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    };
    const EGLenum callers_api = eglQueryAPI();
    eglBindAPI(EGL_OPENGL_API);
    // Unless it may lose the context, radeonsi ends the process when the GPU is reset. Not every driver
    // offers that.
    EGLContext context = create(EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY);
    if (context == EGL_NO_CONTEXT) context = create(EGL_NONE);
    const EGLint error = eglGetError();
    eglBindAPI(callers_api);
    if (context == EGL_NO_CONTEXT) fail(ErrorCode::path_unavailable, "no OpenGL 4.5 context ({:#x})", error);

    std::shared_ptr<void> owner(context, [display](EGLContext owned) { eglDestroyContext(display, owned); });
    const BindingGuard guard;
    if (!Binding{Binding::Api::egl, display, context}.activate()) {
        fail(ErrorCode::path_unavailable, "eglMakeCurrent failed ({:#x})", eglGetError());
    }
    return std::make_shared<Context>(GlContext::egl, std::move(owner));
}

// Opens one after the other, until `is_last` says so.
template <typename IsLast>
std::vector<std::shared_ptr<Context>> open_contexts(const IsLast& is_last) {
    std::vector<std::shared_ptr<Context>> contexts;
    std::string reasons;
    for (EGLDisplay display : list_displays()) {
        try {
            contexts.push_back(open_context(display));
            if (is_last(*contexts.back())) break;
        } catch (const Error& error) {
            reasons += fmt::format("{}{}", reasons.empty() ? "" : ", ", error.what());
        }
    }
    if (contexts.empty())
        fail(ErrorCode::path_unavailable, "{}", reasons.empty() ? "EGL lists no device" : reasons);
    return contexts;
}

}  // namespace

std::shared_ptr<Context> make_egl_context(const std::optional<DeviceUuid>& preferred) {
    const auto will_do = [&](const Context& context) {
        return !preferred || context.device_uuid() == preferred;
    };
    const auto contexts = open_contexts(will_do);
    return will_do(*contexts.back()) ? contexts.back() : contexts.front();
}

std::vector<std::shared_ptr<Context>> make_all_egl_contexts() {
    auto contexts = open_contexts([](const Context& /*context*/) { return false; });
    // The surfaceless display is one of the devices again.
    const auto repeats_last = [&](const auto& context) {
        return context->renderer() == contexts.back()->renderer() &&
               context->device_uuid() == contexts.back()->device_uuid();
    };
    if (std::count_if(contexts.begin(), contexts.end(), repeats_last) > 1) contexts.pop_back();
    return contexts;
}

}  // namespace nusselt::gl
