#include "device/gl/glfw_context.hpp"

#include "base/fail.hpp"
#include "device/gl/context.hpp"

#include <GLFW/glfw3.h>
#include <unistd.h>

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

// GLFW is never terminated: the caller may be using it too.
std::shared_ptr<Context> make_glfw_context() {
    if (!on_main_thread()) fail(ErrorCode::path_unavailable, "GLFW works only on the main thread");
    if (glfwInit() != GLFW_TRUE) fail_with_glfw_error();

    const WindowGuard guard;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(16, 16, "Nusselt", nullptr, nullptr);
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
