#pragma once

#include "paint.hpp"

#include <nusselt/radiosity.hpp>

#include <glm/mat4x4.hpp>

namespace nusselt::view {

/// All that the viewer does in OpenGL. The window's context must be current, and frees what this makes.
class Canvas {
public:
    Canvas();

    void set_mesh(const LitMesh& mesh);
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
    };
    void draw(const Look& look) const;

    /// Writes what has been drawn to a PNG of a new name in the current folder, and returns the name.
    static std::string save_screenshot(int width, int height);

private:
    unsigned program_;
    unsigned vertex_array_ = 0;
    unsigned corners_ = 0;
    unsigned paint_buffer_ = 0;
    unsigned paint_texture_ = 0;
    std::array<unsigned, 2> pictures_{};
    int corner_count_ = 0;
    bool is_painted_ = false;
};

}  // namespace nusselt::view
