// Hemicubes from compute shaders: triangles go into a visibility buffer by atomics, and from there to the
// images.
#include "backends/raster/rasteriser.hpp"

#include "backends/raster/sky_uniforms.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "device/gl/program.hpp"
#include "kernels/gl/common.glsl.hpp"
#include "kernels/gl/rasterise.comp.hpp"
#include "kernels/gl/resolve.comp.hpp"
#include "kernels/gl/sky.glsl.hpp"
#include "kernels/gl/wide.glsl.hpp"

namespace nusselt::gl {

namespace {

constexpr std::size_t triangles_per_group = 64;
// So many fill the largest GPU twice.
constexpr std::size_t enough_groups = 8192;
// The least that OpenGL must allow along one axis.
constexpr std::size_t max_group_count = 65535;

struct ComputeShaders final : Shaders {
    [[nodiscard]] std::string_view name() const override { return "compute"; }
    // The pixel after the last counts the groups that have finished.
    [[nodiscard]] std::size_t bytes_per_view(int resolution, std::size_t /*triangle_count*/) const override {
        return (ImageShape{resolution, 3 * resolution, 1}.pixels() + 1) * sizeof(std::uint64_t);
    }
    [[nodiscard]] std::unique_ptr<Rasteriser> make_rasteriser(const IdImages& images,
                                                              std::size_t triangle_count) const override;

    bool has_wide_atomics = false;
    Program rasterise;
    Program resolve;
};

class ComputeRasteriser final : public Rasteriser {
public:
    ComputeRasteriser(const ComputeShaders& shaders, const IdImages& images, std::size_t triangles)
        : shaders_(shaders),
          images_(images),
          triangle_count_(to_index(triangles)),
          group_count_(to_index(
              std::clamp<std::size_t>(divide_up(triangles, triangles_per_group), 1, max_group_count))),
          visibility_(
              make_buffer(shaders.bytes_per_view(images.shape().width, triangles) * images.shape().layers)) {
        glClearNamedBufferData(visibility_.name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    }

private:
    void draw_bound(GLuint view_count, const Sky* sky) const override {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, visibility_.name());
        const GLuint slices = slices_for(view_count);
        rasterise(view_count, slices);
        resolve(view_count, group_count_ * slices, sky);
    }

    // As the shaders lay them out.
    enum Uniform : GLint { resolution = 0, word = 1, group_count = 1, triangle_count = 2 };

    void use(const Program& program) const {
        glUseProgram(program.name());
        glUniform1f(resolution, static_cast<float>(images_.shape().width));
    }

    // With few triangles or views, several groups share the rows of the same triangles, to fill the GPU.
    [[nodiscard]] GLuint slices_for(GLuint view_count) const {
        const std::size_t wanted = enough_groups / (std::size_t{group_count_} * view_count);
        return to_index(std::clamp<std::size_t>(wanted, 1, divide_up(images_.shape().width, 16)));
    }

    void rasterise(GLuint view_count, GLuint slices) const {
        const auto dispatch = [&] {
            glDispatchCompute(group_count_, slices, view_count);
            glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        };
        use(shaders_.rasterise);
        glUniform1ui(triangle_count, triangle_count_);
        if (shaders_.has_wide_atomics) return dispatch();
        for (const GLint settled : {1, 0}) {
            glUniform1i(word, settled);
            dispatch();
        }
    }

    void resolve(GLuint view_count, GLuint groups_per_view, const Sky* sky) const {
        use(shaders_.resolve);
        glUniform1ui(group_count, groups_per_view);
        set_sky_uniforms(sky);
        glBindImageTexture(0, images_.texture(), 0, GL_TRUE, 0, GL_WRITE_ONLY, images_.format());
        const ImageShape& shape = images_.shape();
        glDispatchCompute(to_index(divide_up(shape.width, 32)), to_index(divide_up(shape.height + 1, 8)),
                          view_count);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }

    const ComputeShaders& shaders_;
    const IdImages& images_;
    GLuint triangle_count_;
    GLuint group_count_;
    Buffer visibility_;
};

std::unique_ptr<Rasteriser> ComputeShaders::make_rasteriser(const IdImages& images,
                                                            std::size_t triangle_count) const {
    if (bytes_per_view(images.shape().width, triangle_count) > max_storage_bytes())
        fail(ErrorCode::path_unavailable, "one view at this resolution is too large for a shader's buffer");
    return std::make_unique<ComputeRasteriser>(*this, images, triangle_count);
}

}  // namespace

std::unique_ptr<Shaders> link_compute_shaders(const Context& context, IdEncoding encoding, Atomics atomics) {
    auto shaders = std::make_unique<ComputeShaders>();
    shaders->has_wide_atomics = atomics == Atomics::widest && context.has("GL_NV_gpu_shader5") &&
                                context.has("GL_NV_shader_atomic_int64");
    const std::string_view wide_atomics = shaders->has_wide_atomics
                                              ? "#extension GL_NV_gpu_shader5 : require\n"
                                                "#extension GL_NV_shader_atomic_int64 : require\n"
                                                "#define WIDE_ATOMICS\n"
                                              : "";
    const std::string defines =
        fmt::format("#define GROUP_SIZE {}\n{}{}", triangles_per_group, sky_defines(), define_for(encoding));
    using namespace kernels;
    shaders->rasterise =
        link_program("rasterising",
                     {{GL_COMPUTE_SHADER, {wide_atomics, defines, common_glsl, wide_glsl, rasterise_comp}}});
    shaders->resolve =
        link_program("resolving", {{GL_COMPUTE_SHADER, {defines, common_glsl, sky_glsl, resolve_comp}}});
    return shaders;
}

}  // namespace nusselt::gl
