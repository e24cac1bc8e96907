#include "device/gl/glfw_context.hpp"

#include "base/fail.hpp"
#include "device/gl/context.hpp"

#include <GLFW/glfw3.h>
#include <unistd.h>

#include <cstdlib>

namespace nusselt::gl {

namespace {

bool on_main_thread() {
    return gettid() == getpid();
}

[[noreturn]] void fail_with_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    fail(ErrorCode::path_unavailable, "{}", description == nullptr ? "GLFW gave no reason" : description);
}

// GLFW keeps its own note of the current window, which has to be put back as well.
class WindowGuard : NonCopyable {
public:
    WindowGuard() {
        glfwMakeContextCurrent(nullptr);
        Binding{}.activate();
    }
    ~WindowGuard() { glfwMakeContextCurrent(before_); }

private:
    BindingGuard binding_;
    GLFWwindow* before_ = glfwGetCurrentContext();
};

}  // namespace

bool glfw_is_running() {
    return glfwGetTimerFrequency() != 0;
}

bool start_glfw() {
#ifdef GLFW_PLATFORM
    // GLFW 3.4 tries Wayland first, whose library prints an error if it has no folder to look in.
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment
    if (std::getenv("XDG_RUNTIME_DIR") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
        const int started = glfwInit();
        glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
        return started == GLFW_TRUE;
    }
#endif
    return glfwInit() == GLFW_TRUE;
}

// GLFW is never terminated: the caller may be using it too.
std::shared_ptr<Context> make_glfw_context() {
    if (!on_main_thread()) fail(ErrorCode::path_unavailable, "GLFW works only on the main thread");
    if (!start_glfw()) fail_with_glfw_error();

    const WindowGuard guard;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    const auto create = [](int on_reset) {
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, on_reset);
        return glfwCreateWindow(16, 16, "Nusselt", nullptr, nullptr);
    };
    // As for EGL, so that a reset of the GPU does not end the process.
    GLFWwindow* window = create(GLFW_LOSE_CONTEXT_ON_RESET);
    if (window == nullptr) window = create(GLFW_NO_ROBUSTNESS);
    if (window == nullptr) fail_with_glfw_error();
    glfwDefaultWindowHints();

    // On any other thread the hidden window has to stay, until GLFW ends.
    std::shared_ptr<void> owner(window, [](GLFWwindow* owned) {
        if (on_main_thread() && glfw_is_running()) glfwDestroyWindow(owned);
    });
    glfwMakeContextCurrent(window);
    return std::make_shared<Context>(GlContext::glfw, std::move(owner));
}

}  // namespace nusselt::gl
