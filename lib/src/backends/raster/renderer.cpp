#include "backends/raster/renderer.hpp"

#include "base/fail.hpp"
#include "device/gl/program.hpp"
#include "kernels/gl/common.glsl.hpp"
#include "kernels/gl/cull.comp.hpp"
#include "kernels/gl/hemicube.frag.hpp"
#include "kernels/gl/hemicube.vert.hpp"
#include "kernels/gl/pixel.glsl.hpp"
#include "kernels/gl/skydome.frag.hpp"
#include "kernels/gl/skydome.vert.hpp"

#include <glm/mat3x3.hpp>

namespace nusselt::gl {

namespace {

constexpr std::size_t block_size = 2048;
constexpr GLuint face_count = 5;
constexpr std::size_t max_sky_bands = 7 * max_sky_subdivisions + 2;
constexpr std::size_t bytes_per_command = 4 * sizeof(GLuint);

// As the shaders lay them out.
enum Uniform : GLint { resolution, block_room, triangle_count, compass, band_height = 6, band_starts };

std::size_t blocks_for(std::size_t triangles) {
    return std::max<std::size_t>(divide_up(triangles, block_size), 1);
}

// A triangle can touch every face, and the stamp takes a place too.
std::size_t room_for(std::size_t triangles) {
    return face_count * std::min(triangles, block_size) + 1;
}

}  // namespace

Shaders::Shaders(const Context& context, IdEncoding encoding, Culling culling) {
    const std::string layers = "GL_ARB_shader_viewport_layer_array";
    if (!context.has(layers)) fail(ErrorCode::path_unavailable, "{} lacks {}", context.renderer(), layers);
    const std::string extension = fmt::format("#extension {} : require\n", layers);
    const std::string defines =
        fmt::format("#define BLOCK_SIZE {}u\n#define SKY_BANDS {}\n#define CULLING {}\n{}", block_size,
                    max_sky_bands, culling == Culling::on, define_for(encoding));
    using namespace kernels;
    cull = link_program("culling", {{GL_COMPUTE_SHADER, {defines, common_glsl, cull_comp}}});
    hemicube =
        link_program("hemicubes", {{GL_VERTEX_SHADER, {extension, defines, common_glsl, hemicube_vert}},
                                   {GL_FRAGMENT_SHADER, {defines, pixel_glsl, hemicube_frag}}});
    skydome =
        link_program("the skydome", {{GL_VERTEX_SHADER, {extension, defines, common_glsl, skydome_vert}},
                                     {GL_FRAGMENT_SHADER, {defines, pixel_glsl, skydome_frag}}});
}

Renderer::Renderer(const Shaders& shaders, const IdImages& images, const Geometry& geometry,
                   std::span<const SideIds> ids, const Sky* sky)
    : shaders_(shaders),
      images_(images),
      sky_(sky),
      triangle_count_(geometry.mesh.triangles.size()),
      scene_(geometry, ids, images.shape().layers),
      draw_list_(make_buffer(bytes_per_view(triangle_count_) * images.shape().layers)),
      commands_(make_buffer(bytes_per_command * blocks_for(triangle_count_) * images.shape().layers)),
      target_(images) {}

std::size_t Renderer::bytes_per_view(std::size_t triangle_count) {
    return blocks_for(triangle_count) * room_for(triangle_count) * sizeof(GLuint);
}

void Renderer::draw(std::span<const View> views, std::uint32_t first_stamp) const {
    const auto view_count = static_cast<GLuint>(views.size());
    scene_.set_views(views, first_stamp);
    scene_.bind();
    cull(view_count);
    prepare_target();

    use(shaders_.hemicube);
    glBindVertexArray(no_attributes_.name());
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.name());
    glDepthFunc(GL_GREATER);
    glMultiDrawArraysIndirect(GL_TRIANGLES, nullptr,
                              static_cast<GLsizei>(view_count * blocks_for(triangle_count_)), 0);
    if (sky_ != nullptr) draw_sky(view_count);
    glFlush();
    check("drawing hemicubes");
}

void Renderer::use(const Program& program) const {
    glUseProgram(program.name());
    glUniform1f(resolution, static_cast<float>(images_.shape().width));
    if (&program == &shaders_.skydome) return;
    glUniform1ui(block_room, to_index(room_for(triangle_count_)));
    glUniform1ui(triangle_count, to_index(triangle_count_));
}

void Renderer::cull(GLuint view_count) const {
    use(shaders_.cull);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, draw_list_.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, commands_.name());
    glDispatchCompute(to_index(blocks_for(triangle_count_)), view_count, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

void Renderer::prepare_target() const {
    const auto side = static_cast<float>(images_.shape().width);
    glViewportIndexedf(0, 0, 0, side, side);
    for (GLuint face = 1; face < face_count; ++face) {
        glViewportIndexedf(face, 0, side * static_cast<float>(face + 1) / 2, side, side / 2);
    }
    glViewportIndexedf(face_count, 0, 3 * side, 1, 1);

    const float infinitely_far = 0;
    target_.begin(infinitely_far);
}

void Renderer::draw_sky(GLuint view_count) const {
    use(shaders_.skydome);
    const glm::mat3 axes(sky_->east, sky_->north, sky_->up);
    glUniformMatrix3fv(compass, 1, GL_FALSE, &axes[0][0]);
    glUniform1f(band_height, static_cast<float>(sky_->band_height));
    glUniform1uiv(band_starts, static_cast<GLsizei>(sky_->band_starts.size()), sky_->band_starts.data());
    glDepthFunc(GL_GEQUAL);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, static_cast<GLsizei>(view_count * face_count));
}

}  // namespace nusselt::gl
