#pragma once

#include "backends/raster/draw_target.hpp"
#include "backends/raster/scene_buffers.hpp"
#include "backends/raster/tiling.hpp"

namespace nusselt::gl {

/// Throws Error if the context cannot run it.
Program link_tile_program(IdEncoding encoding);

/// Draws tiles into the layers of an IdImages, with one draw for a batch.
class TileRenderer {
public:
    /// The program and the images must outlive this. `ids` has an entry for each triangle.
    TileRenderer(const Program& program, const IdImages& images, const Geometry& geometry,
                 std::span<const SideIds> ids, double pixel_size);

    /// Starts drawing tile i into layer i, stamped `first_stamp` + i, and does not wait.
    void draw(std::span<const Tile> tiles, std::uint32_t first_stamp) const;

private:
    const Program& program_;
    const IdImages& images_;
    std::uint32_t triangle_count_;
    SceneBuffers scene_;
    glm::vec3 scale_;
    DrawTarget target_;
    Buffer layer_numbers_;
    VertexArray layers_ = create<VertexArray>(glCreateVertexArrays);
};

}  // namespace nusselt::gl
