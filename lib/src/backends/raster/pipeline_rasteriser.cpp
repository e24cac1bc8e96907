// Hemicubes from OpenGL's own pipeline: for each batch, one dispatch to cull and one draw.
#include "backends/raster/rasteriser.hpp"

#include "backends/raster/draw_target.hpp"
#include "backends/raster/sky_uniforms.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "device/gl/program.hpp"
#include "kernels/gl/common.glsl.hpp"
#include "kernels/gl/cull.comp.hpp"
#include "kernels/gl/hemicube.frag.hpp"
#include "kernels/gl/hemicube.vert.hpp"
#include "kernels/gl/pixel.glsl.hpp"
#include "kernels/gl/sky.glsl.hpp"
#include "kernels/gl/skydome.frag.hpp"
#include "kernels/gl/skydome.vert.hpp"

namespace nusselt::gl {

namespace {

constexpr std::size_t block_size = 2048;
constexpr GLuint face_count = 5;
constexpr std::size_t bytes_per_command = 4 * sizeof(GLuint);

std::size_t blocks_for(std::size_t triangles) {
    return std::max<std::size_t>(divide_up(triangles, block_size), 1);
}

// A triangle can touch every face, and the stamp takes a place too.
std::size_t room_for(std::size_t triangles) {
    return face_count * std::min(triangles, block_size) + 1;
}

struct PipelineShaders final : Shaders {
    [[nodiscard]] std::string_view name() const override { return "pipeline"; }
    [[nodiscard]] std::size_t bytes_per_view(int /*resolution*/, std::size_t triangle_count) const override {
        return blocks_for(triangle_count) * room_for(triangle_count) * sizeof(GLuint);
    }
    [[nodiscard]] std::unique_ptr<Rasteriser> make_rasteriser(const IdImages& images,
                                                              std::size_t triangle_count) const override;

    Program cull;
    Program hemicube;
    Program skydome;
};

class PipelineRasteriser final : public Rasteriser {
public:
    PipelineRasteriser(const PipelineShaders& shaders, const IdImages& images, std::size_t triangles)
        : shaders_(shaders),
          side_(static_cast<float>(images.shape().width)),
          triangle_count_(triangles),
          draw_list_(
              make_buffer(shaders.bytes_per_view(images.shape().width, triangles) * images.shape().layers)),
          commands_(make_buffer(bytes_per_command * blocks_for(triangles) * images.shape().layers)),
          target_(images) {}

private:
    void draw_bound(GLuint view_count, const Sky* sky) const override {
        cull(view_count);
        prepare_target();

        use(shaders_.hemicube);
        glBindVertexArray(no_attributes_.name());
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.name());
        glDepthFunc(GL_GREATER);
        glMultiDrawArraysIndirect(GL_TRIANGLES, nullptr,
                                  static_cast<GLsizei>(view_count * blocks_for(triangle_count_)), 0);
        if (sky != nullptr) draw_sky(view_count, *sky);
    }

    // As the shaders lay them out.
    enum Uniform : GLint { resolution, block_room, triangle_count };

    void use(const Program& program) const {
        glUseProgram(program.name());
        glUniform1f(resolution, side_);
        if (&program == &shaders_.skydome) return;
        glUniform1ui(block_room, to_index(room_for(triangle_count_)));
        glUniform1ui(triangle_count, to_index(triangle_count_));
    }

    void cull(GLuint view_count) const {
        use(shaders_.cull);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, draw_list_.name());
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, commands_.name());
        glDispatchCompute(to_index(blocks_for(triangle_count_)), view_count, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    }

    void prepare_target() const {
        glViewportIndexedf(0, 0, 0, side_, side_);
        for (GLuint face = 1; face < face_count; ++face) {
            glViewportIndexedf(face, 0, side_ * static_cast<float>(face + 1) / 2, side_, side_ / 2);
        }
        glViewportIndexedf(face_count, 0, 3 * side_, 1, 1);

        const float infinitely_far = 0;
        target_.begin(infinitely_far);
    }

    void draw_sky(GLuint view_count, const Sky& sky) const {
        use(shaders_.skydome);
        set_sky_uniforms(&sky);
        glDepthFunc(GL_GEQUAL);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, static_cast<GLsizei>(view_count * face_count));
    }

    const PipelineShaders& shaders_;
    float side_;
    std::size_t triangle_count_;
    Buffer draw_list_;
    Buffer commands_;
    DrawTarget target_;
    VertexArray no_attributes_ = create<VertexArray>(glCreateVertexArrays);
};

std::unique_ptr<Rasteriser> PipelineShaders::make_rasteriser(const IdImages& images,
                                                             std::size_t triangle_count) const {
    return std::make_unique<PipelineRasteriser>(*this, images, triangle_count);
}

}  // namespace

std::unique_ptr<Shaders> link_pipeline_shaders(const Context& context, IdEncoding encoding, Culling culling) {
    const std::string layers = "GL_ARB_shader_viewport_layer_array";
    if (!context.has(layers)) fail(ErrorCode::path_unavailable, "{} lacks {}", context.renderer(), layers);
    const std::string extension = fmt::format("#extension {} : require\n", layers);
    const std::string defines = fmt::format("#define BLOCK_SIZE {}u\n#define CULLING {}\n{}{}", block_size,
                                            culling == Culling::on, sky_defines(), define_for(encoding));
    using namespace kernels;
    auto shaders = std::make_unique<PipelineShaders>();
    shaders->cull = link_program("culling", {{GL_COMPUTE_SHADER, {defines, common_glsl, cull_comp}}});
    shaders->hemicube =
        link_program("hemicubes", {{GL_VERTEX_SHADER, {extension, defines, common_glsl, hemicube_vert}},
                                   {GL_FRAGMENT_SHADER, {defines, pixel_glsl, hemicube_frag}}});
    shaders->skydome =
        link_program("the skydome", {{GL_VERTEX_SHADER, {extension, defines, common_glsl, skydome_vert}},
                                     {GL_FRAGMENT_SHADER, {defines, pixel_glsl, sky_glsl, skydome_frag}}});
    return shaders;
}

}  // namespace nusselt::gl
