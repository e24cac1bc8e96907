#include "backends/raster/tile_renderer.hpp"

#include "device/gl/program.hpp"
#include "kernels/gl/common.glsl.hpp"
#include "kernels/gl/pixel.glsl.hpp"
#include "kernels/gl/tile.frag.hpp"
#include "kernels/gl/tile.vert.hpp"

#include <glm/vec4.hpp>

#include <numeric>

namespace nusselt::gl {

namespace {

enum TileUniform : GLint { tile_side = 0, tile_triangles = 2, tile_scale = 3 };

}  // namespace

Program link_tile_program(IdEncoding encoding) {
    using namespace kernels;
    return link_program(
        "tiles", {{GL_VERTEX_SHADER,
                   {"#extension GL_ARB_shader_viewport_layer_array : require\n", common_glsl, tile_vert}},
                  {GL_FRAGMENT_SHADER, {define_for(encoding), pixel_glsl, tile_frag}}});
}

TileRenderer::TileRenderer(const Program& program, const IdImages& images, const Geometry& geometry,
                           std::span<const SideIds> ids, double pixel_size)
    : program_(program),
      images_(images),
      triangle_count_(to_index(ids.size())),
      scene_(geometry, [&](std::size_t triangle) { return ids[triangle]; }),
      scale_(Vec(Vec2(2 / (pixel_size * images.shape().width)), -1 / (geometry.size + pixel_size)) /
             scene_.shader_scale()),
      target_(images) {
    // A draw's first instance picks its layer from these.
    std::vector<GLuint> numbers(images.shape().layers);
    std::iota(numbers.begin(), numbers.end(), 0);
    layer_numbers_ = make_buffer(numbers.size() * sizeof(GLuint), numbers.data());
    glVertexArrayVertexBuffer(layers_.name(), 0, layer_numbers_.name(), 0, sizeof(GLuint));
    glVertexArrayBindingDivisor(layers_.name(), 0, 1);
    glVertexArrayAttribIFormat(layers_.name(), 0, 1, GL_UNSIGNED_INT, 0);
    glEnableVertexArrayAttrib(layers_.name(), 0);
}

void TileRenderer::draw(std::span<const Tile> tiles, std::uint32_t first_stamp) const {
    std::vector<View> views;
    std::vector<glm::uvec4> commands;
    for (const Tile& tile : tiles) {
        for (const auto& [first, end] : tile.triangles)
            commands.emplace_back(3 * (end - first), 1, 3 * first, views.size());
        commands.emplace_back(3, 1, 3 * triangle_count_, views.size());
        views.push_back(tile);
    }
    scene_.set_views(views, first_stamp);
    scene_.bind();
    const Buffer command_buffer = make_buffer(commands.size() * sizeof(glm::uvec4), commands.data());

    const auto side = static_cast<float>(images_.shape().width);
    glViewportIndexedf(0, 0, 0, side, side);
    glViewportIndexedf(1, 0, side, 1, 1);
    target_.begin(1);
    glDepthFunc(GL_LESS);
    glUseProgram(program_.name());
    glUniform1f(tile_side, side);
    glUniform1ui(tile_triangles, triangle_count_);
    glUniform3fv(tile_scale, 1, &scale_.x);
    glBindVertexArray(layers_.name());
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, command_buffer.name());
    glMultiDrawArraysIndirect(GL_TRIANGLES, nullptr, static_cast<GLsizei>(commands.size()), 0);
    glFlush();
    check("drawing tiles");
}

}  // namespace nusselt::gl
