#pragma once

#include "backends/raster/draw_target.hpp"
#include "backends/raster/scene_buffers.hpp"
#include "device/gl/context.hpp"
#include "scene/sky.hpp"

namespace nusselt::gl {

/// Off only for the benchmark that shows what it gains.
enum class Culling { on, off };

/// The shaders that draw hemicubes, which outlast any one scene.
struct Shaders {
    /// Throws Error if the context cannot run them.
    Shaders(const Context& context, IdEncoding encoding, Culling culling = Culling::on);

    Program cull;
    Program hemicube;
    Program skydome;
};

/// Draws one scene into the layers of an IdImages: for each batch, one dispatch to cull and one draw.
/// Pixels that see nothing get the ID of their sky patch or, with no sky, all ones.
class Renderer {
public:
    /// The shaders, the images and the sky must outlive this.
    Renderer(const Shaders& shaders, const IdImages& images, const Geometry& geometry,
             std::span<const SideIds> ids, const Sky* sky);

    /// The size of the draw list that each view needs.
    static std::size_t bytes_per_view(std::size_t triangle_count);

    /// Starts drawing view i into layer i, stamped `first_stamp` + i, and does not wait.
    void draw(std::span<const View> views, std::uint32_t first_stamp) const;

private:
    void use(const Program& program) const;
    void cull(GLuint view_count) const;
    void prepare_target() const;
    void draw_sky(GLuint view_count) const;

    const Shaders& shaders_;
    const IdImages& images_;
    const Sky* sky_;
    std::size_t triangle_count_;
    SceneBuffers scene_;
    Buffer draw_list_;
    Buffer commands_;
    DrawTarget target_;
    VertexArray no_attributes_ = create<VertexArray>(glCreateVertexArrays);
};

}  // namespace nusselt::gl
