#pragma once

#include "backends/interop/id_images.hpp"
#include "backends/raster/scene_buffers.hpp"
#include "base/non_copyable.hpp"
#include "device/gl/context.hpp"
#include "scene/sky.hpp"

namespace nusselt::gl {

/// Draws hemicubes into one IdImages, and owns the memory that this takes.
class Rasteriser : public Polymorphic {
public:
    /// Starts drawing view i into layer i, stamped `first_stamp` + i, and does not wait. Pixels that see
    /// nothing get the ID of their sky patch or, with no sky, all ones.
    void draw(const SceneBuffers& scene, std::span<const View> views, std::uint32_t first_stamp,
              const Sky* sky) const {
        const std::uint32_t count = to_index(views.size());
        scene.set_views(views, first_stamp);
        scene.bind();
        draw_bound(count, sky);
        glFlush();
        check("drawing hemicubes");
    }

private:
    virtual void draw_bound(GLuint view_count, const Sky* sky) const = 0;
};

/// The programs of one kind of rasteriser, which outlast any one scene.
class Shaders : public Polymorphic {
public:
    /// As the report spells it.
    [[nodiscard]] virtual std::string_view name() const = 0;
    /// What a view takes of the rasteriser's largest buffer.
    [[nodiscard]] virtual std::size_t bytes_per_view(int resolution, std::size_t triangle_count) const = 0;
    /// This and the images must outlive it.
    [[nodiscard]] virtual std::unique_ptr<Rasteriser> make_rasteriser(const IdImages& images,
                                                                      std::size_t triangle_count) const = 0;
};

/// Off only for the benchmark that shows what it gains.
enum class Culling { on, off };

/// With 32 bits, every triangle is drawn twice. The images are the same.
enum class Atomics { widest, of_32_bits };

/// For OpenGL's own pipeline. Both of these throw Error if the context cannot run the programs.
std::unique_ptr<Shaders> link_pipeline_shaders(const Context& context, IdEncoding encoding,
                                               Culling culling = Culling::on);
/// For a rasteriser in compute shaders, which is far faster on a GPU.
std::unique_ptr<Shaders> link_compute_shaders(const Context& context, IdEncoding encoding,
                                              Atomics atomics = Atomics::widest);

}  // namespace nusselt::gl
