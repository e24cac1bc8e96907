#pragma once

#include <glm/vec2.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace nusselt::io {

/// One line of text in the built-in font. A letter that the font lacks shows as a box.
class Line {
public:
    /// The size is the height of a capital, in pixels. Text that would be longer than `room` ends in an
    /// ellipsis.
    Line(std::string_view text, double size, double room);

    [[nodiscard]] double length() const;

    /// Gives each pixel that the text touches, from the top left of its first capital, and the share of it.
    void draw(const std::function<void(glm::ivec2, double)>& ink) const;

private:
    [[nodiscard]] double advance_after(std::size_t letter) const;

    std::u32string letters_;
    double size_;
    float scale_;
};

}  // namespace nusselt::io
