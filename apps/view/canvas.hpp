#pragma once

#include "live_display.hpp"
#include "paint.hpp"

#include <glm/mat4x4.hpp>

namespace nusselt::view {

/// All that the viewer does in OpenGL. The window's context must be current, and frees what this makes.
class Canvas {
public:
    Canvas();

    void set_mesh(const DisplayMesh& mesh);
    /// How far each object is from where the mesh has it.
    void set_shifts(std::span<const glm::vec4> shifts);
    /// One for each patch; none shows the light.
    void set_paint(std::span<const Colour> colours);
    /// Fills one of two square textures, and returns its name.
    unsigned set_picture(std::size_t which, std::span<const Colour> pixels);

    struct Look {
        glm::ivec4 viewport;
        glm::mat4 transform;
        double exposure;
        bool shows_backs;
        std::optional<std::uint32_t> chosen_patch;
        bool shows_patches;
        std::span<const Material> materials;  ///< With none, all is white.
        unsigned light;                       ///< From LightDisplay.
    };
    void draw(const Look& look) const;

private:
    // A buffer that shaders read as a texture.
    struct Table {
        unsigned buffer = 0;
        unsigned texture = 0;
    };

    struct Batch {
        std::uint32_t material;
        int first;
        int count;
        std::array<unsigned, 2> maps;
        std::array<glm::vec4, 2> map_places;
    };

    static void fill(Table& table, unsigned format, std::span<const std::byte> bytes);
    unsigned make_map(const DisplayMesh::Map& map);
    void draw_batches(std::span<const Material> materials) const;

    unsigned program_;
    unsigned vertex_array_ = 0;
    unsigned corners_ = 0;
    unsigned light_texture_ = 0;
    Table paints_, fans_, shifts_;
    std::vector<Batch> batches_;
    std::vector<unsigned> maps_;  // The first is white.
    std::array<unsigned, 2> pictures_{};
    bool is_painted_ = false;
};

}  // namespace nusselt::view
