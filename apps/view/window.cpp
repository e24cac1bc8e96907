#include <GL/glew.h>

#include "app_support.hpp"
#include "viewer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

namespace nusselt::view {

namespace {

GLFWwindow* open_window(const RenderOptions& size) {
    GLFWwindow* window = nullptr;
    // Sharing needs OpenGL 4.5, and drawing only 3.3.
    for (const auto& [major, minor] : {std::pair(4, 5), std::pair(3, 3)}) {
        if (window != nullptr || !start_glfw()) break;
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_SAMPLES, 4);
        window = glfwCreateWindow(size.width + panel_width, size.height, "Nusselt", nullptr, nullptr);
    }
    if (window == nullptr) {
        const char* reason = "GLFW gave no reason";
        glfwGetError(&reason);
        throw Error(ErrorCode::path_unavailable, std::string("no window opens: ") +
                                                     (reason == nullptr ? "" : reason) +
                                                     "; nusselt render needs none");
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glewExperimental = GL_TRUE;
    const GLenum loaded = glewInit();
    if (loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY)
        throw Error(ErrorCode::path_unavailable, "GLEW cannot load OpenGL");
    return window;
}

void load_font() {
    // Latin, Greek, Cyrillic and punctuation.
    static constexpr std::array<ImWchar, 7> letters{0x20, 0x24F, 0x370, 0x52F, 0x2010, 0x2027, 0};
    static std::vector<std::uint8_t> file(built_in_font().begin(), built_in_font().end());
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(file.data(), static_cast<int>(file.size()), 15, &config,
                                               letters.data());
}

}  // namespace

void with_viewer(const cli::Arguments& arguments, const std::function<void(Viewer&)>& use) {
    GLFWwindow* window = open_window(arguments.picture.render);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    load_font();
    {
        Viewer viewer(window, arguments);
        ImGui_ImplGlfw_InitForOpenGL(window, true);
        ImGui_ImplOpenGL3_Init("#version 330");

        use(viewer);
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
    }
    ImGui::DestroyContext();
    glfwTerminate();
}

}  // namespace nusselt::view
