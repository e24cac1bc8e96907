#include "formats/images/sheet.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/output_file.hpp"
#include "formats/images/codecs.hpp"
#include "formats/images/lettering.hpp"

#include "app_support.hpp"

#include <glm/common.hpp>

namespace nusselt {

std::array<std::uint8_t, 3> false_colour(double share) {
    const glm::ivec3 codes = glm::round(io::paint_for(share));
    return {static_cast<std::uint8_t>(codes.r), static_cast<std::uint8_t>(codes.g),
            static_cast<std::uint8_t>(codes.b)};
}

namespace io {

Paint paint_for(double share) {
    const std::array<Paint, 4> stops{{{38, 26, 128}, {26, 128, 166}, {77, 204, 89}, {255, 235, 38}}};
    const double place = share > 0 ? 3 * std::min(share, 1.0) : 0;
    const std::size_t stop = std::min<std::size_t>(static_cast<std::size_t>(place), 2);
    return glm::mix(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

Sheet::Sheet(int width, int height) : size_(width, height) {
    if (std::min(width, height) < 2 * legend_height || std::max(width, height) > max_texture_side)
        fail(ErrorCode::bad_input, "a picture with a legend has {} to {} pixels each way, not {} x {}",
             2 * legend_height, max_texture_side, width, height);
    codes_.assign(std::size_t{3} * width * height, 255);
}

void Sheet::paint(glm::ivec2 place, const Paint& colour, double share) {
    if (place.x < 0 || place.y < 0 || place.x >= size_.x || place.y >= size_.y) return;
    for (int i = 0; i < 3; ++i) {
        std::uint8_t& code = codes_[3 * (static_cast<std::size_t>(place.y) * size_.x + place.x) + i];
        code = static_cast<std::uint8_t>(std::lround(std::lerp(code, colour[i], share)));
    }
}

void Sheet::fill(glm::ivec2 corner, glm::ivec2 size, const Paint& colour) {
    for (int i = 0; i < size.x * size.y; ++i) paint(corner + glm::ivec2(i % size.x, i / size.x), colour);
}

void Sheet::write(glm::ivec2 place, std::string_view text, const Lettering& lettering) {
    const Line line(text, 3 + 5 * lettering.scale, lettering.room.value_or(size_.x));
    const glm::ivec2 start(-std::round(lettering.anchor * line.length()), 0);
    line.draw([&](glm::ivec2 pixel, double share) {
        pixel += start;
        paint(place + (lettering.upward ? glm::ivec2(pixel.y, -pixel.x) : pixel), lettering.colour, share);
    });
}

void Sheet::draw_legend(const std::string& title, double low, double high) {
    const int scale = size_.x >= 12 * static_cast<int>(title.size()) && size_.x >= 600 ? 2 : 1;
    const glm::ivec2 corner(size_.x / 10, size_.y - 42);
    const int length = size_.x - 2 * corner.x;
    write({size_.x / 2, corner.y - 24}, title, {scale, 0.5});
    for (int x = 0; x < length; ++x) fill(corner + glm::ivec2(x, 0), {1, 16}, paint_for((x + 0.5) / length));

    // Steps of 1, 2 or 5 times a power of ten.
    const double rough = (high - low) / 9;
    double step = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= step < rough ? factor : 1;
    for (int i = 0; i <= 9; ++i) {
        const double value = (std::ceil(low / step) + i) * step;
        if (value > high + 1e-6 * step) break;
        const glm::ivec2 foot = corner + glm::ivec2((value - low) / (high - low) * (length - 1), 16);
        fill(foot, {1, 4}, Paint(0));
        write(foot + glm::ivec2(0, 6), fmt::format("{:g}", value), {scale, 0.5});
    }
}

void Sheet::save(const std::filesystem::path& file) const {
    const std::string png = encode_png(codes_, size_.x, size_.y);
    write_file(file, [&](std::ostream& out) { out << png; });
}

}  // namespace io
}  // namespace nusselt
