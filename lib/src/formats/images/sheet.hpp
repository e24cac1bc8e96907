#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nusselt::io {

/// In sRGB, from 0 to 255.
using Paint = glm::dvec3;

Paint paint_for(double share);

/// A white page for diagrams. Places are pixels from its top left, and what falls outside is lost.
class Sheet {
public:
    /// Throws Error (bad_input) for a size out of range.
    Sheet(int width, int height);

    /// Over such a share of the pixel.
    void paint(glm::ivec2 place, const Paint& colour, double share = 1);
    void fill(glm::ivec2 corner, glm::ivec2 size, const Paint& colour);

    struct Lettering {
        int scale = 1;
        double anchor = 0;  ///< Of its length: 0 begins at the place, and 0.5 is centred on it.
        bool upward = false;
        Paint colour{0};
        std::optional<int> room{};  ///< For its length. Unset: the width of the sheet.
    };
    /// Capitals are 8 pixels high at a scale of 1, and 13 at 2.
    void write(glm::ivec2 place, std::string_view text, const Lettering& lettering);

    static constexpr int legend_height = 72;
    /// Along the bottom.
    void draw_legend(const std::string& title, double low, double high);

    /// As PNG, whole or not at all.
    void save(const std::filesystem::path& file) const;

private:
    glm::ivec2 size_;
    std::vector<std::uint8_t> codes_;
};

}  // namespace nusselt::io
