#include <GL/glew.h>

#include "app_support.hpp"
#include "viewer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <iostream>

namespace {

using namespace nusselt;

GLFWwindow* open_window(const RenderOptions& size) {
    GLFWwindow* window = nullptr;
    if (start_glfw()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_SAMPLES, 4);
        window = glfwCreateWindow(size.width + view::panel_width, size.height, "Nusselt", nullptr, nullptr);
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

void show(const cli::Arguments& arguments) {
    GLFWwindow* window = open_window(arguments.picture.render);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    {
        view::Viewer viewer(window, arguments);
        ImGui_ImplGlfw_InitForOpenGL(window, true);
        ImGui_ImplOpenGL3_Init("#version 330");

        viewer.run();
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
    }
    ImGui::DestroyContext();
    glfwTerminate();
}

}  // namespace

int main(int count, char** words) {
    try {
        if (const auto arguments = cli::parse_viewer_arguments({words + 1, words + count})) show(*arguments);
        return 0;
    } catch (const Error& error) {
        std::cerr << "error: " << error.what() << '\n';
        return error.code() == ErrorCode::bad_input ? 2 : 3;
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
