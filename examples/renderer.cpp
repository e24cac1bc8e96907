// A renderer that owns its window and draws its own ID image: the hemicube of a point under a square of side
// two, one above it. Nusselt only reduces that image, and leaves the context as it found it.
#include <nusselt/nusselt.hpp>

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <iostream>

namespace {

constexpr int side = 256;

// The square fills the hemicube's top, so scissors will do in place of a shader.
GLuint draw_ids() {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R32UI, side, 3 * side);
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearBufferuiv(GL_COLOR, 0, std::array{~0U, 0U, 0U, 0U}.data());
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, side, side);
    glClearBufferuiv(GL_COLOR, 0, std::array{0U, 0U, 0U, 0U}.data());
    glBindTextureUnit(0, texture);
    return texture;
}

std::vector<std::array<GLint, 4>> some_state() {
    std::vector<std::array<GLint, 4>> state;
    for (const GLenum name :
         {GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_TEXTURE_BINDING_2D, GL_CURRENT_PROGRAM,
          GL_SCISSOR_TEST, GL_SCISSOR_BOX, GL_VIEWPORT, GL_PACK_ALIGNMENT})
        glGetIntegerv(name, state.emplace_back().data());
    return state;
}

}  // namespace

int main() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 64, "Renderer", nullptr, nullptr);
    if (window == nullptr) {
        std::cerr << "no window with OpenGL 4.5 opens\n";
        return 1;
    }
    glfwMakeContextCurrent(window);

    const GLuint texture = draw_ids();
    const auto before = some_state();
    {
        nusselt::TextureReducer reducer(
            {.width = side, .height = 3 * side, .weights = nusselt::hemicube_weights(side), .id_count = 1});
        const auto report =
            reducer.reduce(texture, [](const nusselt::Row& row) { std::cout << row.factors[0]; });
        std::cout << " by " << report.transport << '\n';
    }
    const bool untouched =
        glfwGetCurrentContext() == window && some_state() == before && glGetError() == GL_NO_ERROR;
    std::cout << (untouched ? "The state is untouched.\n" : "The state has changed.\n");
    glfwTerminate();
    return untouched ? 0 : 1;
}
