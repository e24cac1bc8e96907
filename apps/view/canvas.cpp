#include "canvas.hpp"

#include "apps/view/scene.frag.hpp"
#include "apps/view/scene.vert.hpp"
#include "kernels/display/tone_curve.glsl.hpp"

#include <nusselt/error.hpp>

#include <GL/glew.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>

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
    glGenTextures(1, &light_texture_);
    glGenTextures(static_cast<GLsizei>(pictures_.size()), pictures_.data());
    glBindVertexArray(vertex_array_);
    glBindBuffer(GL_ARRAY_BUFFER, corners_);
    using Corner = DisplayMesh::Corner;
    GLuint attribute = 0;
    for (const std::size_t offset : {offsetof(Corner, position), offsetof(Corner, normal),
                                     offsetof(Corner, colour), offsetof(Corner, uvs)}) {
        glVertexAttribPointer(attribute, offset == offsetof(Corner, uvs) ? 4 : 3, GL_FLOAT, GL_FALSE,
                              sizeof(Corner), std::bit_cast<void*>(offset));
        glEnableVertexAttribArray(attribute++);
    }
    glVertexAttribIPointer(attribute, 4, GL_UNSIGNED_INT, sizeof(Corner),
                           std::bit_cast<void*>(offsetof(Corner, patch)));
    glEnableVertexAttribArray(attribute);

    glUseProgram(program_);
    GLint unit = 0;
    for (const char* sampler : {"maps[0]", "maps[1]", "paints", "fans", "shifts", "lights"})
        glUniform1i(glGetUniformLocation(program_, sampler), unit++);
}

void Canvas::fill(Table& table, unsigned format, std::span<const std::byte> bytes) {
    if (table.buffer == 0) {
        glGenBuffers(1, &table.buffer);
        glGenTextures(1, &table.texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, table.buffer);
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_DYNAMIC_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, table.texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, table.buffer);
}

unsigned Canvas::make_map(const DisplayMesh::Map& map) {
    if (map.side == 0) return maps_.front();
    glGenTextures(1, &maps_.emplace_back());
    glBindTexture(GL_TEXTURE_2D, maps_.back());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, map.side, map.side, 0, GL_RGBA, GL_FLOAT, map.texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, axis, map.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    return maps_.back();
}

void Canvas::set_mesh(const DisplayMesh& mesh) {
    glBindBuffer(GL_ARRAY_BUFFER, corners_);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(mesh.corners).size_bytes()),
                 mesh.corners.data(), GL_STATIC_DRAW);
    fill(fans_, GL_R32UI, std::as_bytes(std::span(mesh.fans)));
    set_shifts(std::vector(mesh.objects.size() + 1, glm::vec4(0)));

    glDeleteTextures(static_cast<GLsizei>(maps_.size()), maps_.data());
    maps_.clear();
    batches_.clear();
    make_map({1, {{1, 1, 1, 1}}});
    const auto place_of = [](const DisplayMesh::Map& map) {
        return glm::vec4(1 / map.size[0], 1 / map.size[1], -map.low[0] / map.size[0],
                         -map.low[1] / map.size[1]);
    };
    for (const auto& [material, first, count, reflectance, emission] : mesh.batches)
        batches_.push_back({material,
                            static_cast<int>(first),
                            static_cast<int>(count),
                            {make_map(reflectance), make_map(emission)},
                            {place_of(reflectance), place_of(emission)}});
}

void Canvas::set_shifts(std::span<const glm::vec4> shifts) {
    fill(shifts_, GL_RGBA32F, std::as_bytes(shifts));
}

void Canvas::set_paint(std::span<const Colour> colours) {
    is_painted_ = !colours.empty();
    if (is_painted_) fill(paints_, GL_RGBA8, std::as_bytes(colours));
}

unsigned Canvas::set_picture(std::size_t which, std::span<const Colour> pixels) {
    const auto side = static_cast<GLsizei>(std::lround(std::sqrt(pixels.size())));
    glBindTexture(GL_TEXTURE_2D, pictures_.at(which));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return pictures_[which];
}

void Canvas::draw_batches(std::span<const Material> materials) const {
    const auto set_colour = [this](const char* name, const Rgb& colour) {
        const glm::vec3 narrowed(colour[0], colour[1], colour[2]);
        glUniform3fv(glGetUniformLocation(program_, name), 1, &narrowed[0]);
    };
    for (const Batch& batch : batches_) {
        const bool is_known = batch.material < materials.size();
        set_colour("reflectance", is_known ? materials[batch.material].reflectance : Rgb{1, 1, 1});
        set_colour("emission", is_known ? materials[batch.material].emission : Rgb{});
        glUniform4fv(glGetUniformLocation(program_, "map_places"), 2, &batch.map_places[0][0]);
        for (const GLenum unit : {1, 0}) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, batch.maps[unit]);
        }
        glDrawArrays(GL_TRIANGLES, batch.first, batch.count);
    }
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
    glUniform1i(uniform("shows_patches"), look.shows_patches ? 1 : 0);
    GLenum unit = GL_TEXTURE2;
    for (const GLuint texture : {paints_.texture, fans_.texture, shifts_.texture, light_texture_}) {
        glActiveTexture(unit++);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
    }
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, look.light);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(vertex_array_);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    draw_batches(look.materials);
    if (!look.shows_backs) return;
    // A back shows only where no front lies on it.
    glCullFace(GL_FRONT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    draw_batches(look.materials);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

}  // namespace nusselt::view
