#include "canvas.hpp"

#include "apps/view/scene.frag.hpp"
#include "apps/view/scene.vert.hpp"
#include "kernels/display/tone_curve.glsl.hpp"

#include <nusselt/error.hpp>

#include <GL/glew.h>
#include <fmt/core.h>
#include <stb_image_write.h>

#include <bit>
#include <cmath>
#include <fstream>

namespace nusselt::view {

namespace {

GLuint link_program() {
    const GLuint program = glCreateProgram();
    for (const auto& [kind, source] : {std::pair(GL_VERTEX_SHADER, kernels::scene_vert),
                                       std::pair(GL_FRAGMENT_SHADER, kernels::scene_frag)}) {
        const GLuint shader = glCreateShader(kind);
        const std::array parts{"#version 330 core\n#define REAL float\n#define COLOUR vec3\n",
                               kernels::tone_curve_glsl.data(), source.data()};
        glShaderSource(shader, parts.size(), parts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return program;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw Error(ErrorCode::path_failed, fmt::format("the viewer's shaders do not link: {}", log.data()));
}

}  // namespace

Canvas::Canvas() : program_(link_program()) {
    glGenVertexArrays(1, &vertex_array_);
    glGenBuffers(1, &corners_);
    glGenBuffers(1, &paint_buffer_);
    glGenTextures(1, &paint_texture_);
    glGenTextures(static_cast<GLsizei>(pictures_.size()), pictures_.data());
    glBindVertexArray(vertex_array_);
    glBindBuffer(GL_ARRAY_BUFFER, corners_);
    using Corner = LitMesh::Corner;
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Corner),
                          std::bit_cast<void*>(offsetof(Corner, position)));
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Corner),
                          std::bit_cast<void*>(offsetof(Corner, radiosity)));
    glVertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(Corner),
                           std::bit_cast<void*>(offsetof(Corner, patch)));
    for (const GLuint attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
}

void Canvas::set_mesh(const LitMesh& mesh) {
    corner_count_ = static_cast<int>(mesh.corners.size());
    glBindBuffer(GL_ARRAY_BUFFER, corners_);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(mesh.corners).size_bytes()),
                 mesh.corners.data(), GL_DYNAMIC_DRAW);
}

void Canvas::set_paint(std::span<const Colour> colours) {
    is_painted_ = !colours.empty();
    if (!is_painted_) return;
    glBindBuffer(GL_TEXTURE_BUFFER, paint_buffer_);
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(colours.size_bytes()), colours.data(),
                 GL_DYNAMIC_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, paint_texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, paint_buffer_);
}

unsigned Canvas::set_picture(std::size_t which, std::span<const Colour> pixels) {
    const auto side = static_cast<GLsizei>(std::lround(std::sqrt(pixels.size())));
    glBindTexture(GL_TEXTURE_2D, pictures_.at(which));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return pictures_[which];
}

void Canvas::draw(const Look& look) const {
    glViewport(look.viewport.x, look.viewport.y, look.viewport.z, look.viewport.w);
    glClearColor(0.06F, 0.06F, 0.07F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program_);
    const auto uniform = [this](const char* name) { return glGetUniformLocation(program_, name); };
    glUniformMatrix4fv(uniform("transform"), 1, GL_FALSE, &look.transform[0][0]);
    glUniform1f(uniform("exposure_scale"), static_cast<float>(std::exp2(look.exposure)));
    glUniform1i(uniform("is_painted"), is_painted_ ? 1 : 0);
    glUniform1i(uniform("chosen"), look.chosen_patch ? static_cast<GLint>(*look.chosen_patch) : -1);
    glBindVertexArray(vertex_array_);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glDrawArrays(GL_TRIANGLES, 0, corner_count_);
    if (!look.shows_backs) return;
    // A back shows only where no front lies on it.
    glCullFace(GL_FRONT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    glDrawArrays(GL_TRIANGLES, 0, corner_count_);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

std::string Canvas::save_screenshot(int width, int height) {
    const std::ptrdiff_t row = 3L * width;
    std::vector<char> pixels(row * height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name); ++number)
        name = fmt::format("nusselt-{}.png", number);

    const std::string temporary = "." + name;
    std::ofstream out(temporary, std::ios::binary);
    const auto append = [](void* stream, void* bytes, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<char*>(bytes), size);
    };
    const int encoded = stbi_write_png_to_func(append, &out, width, height, 3, &pixels[row * (height - 1)],
                                               static_cast<int>(-row));
    out.close();
    std::error_code error;
    if (encoded != 0 && out) std::filesystem::rename(temporary, name, error);
    if (encoded != 0 && out && !error) return name;
    std::filesystem::remove(temporary, error);
    throw Error(ErrorCode::cannot_write, "cannot write " + std::filesystem::absolute(name).string());
}

}  // namespace nusselt::view
