#include "formats/images/lettering.hpp"

#include "app_support.hpp"
#include "base/text.hpp"

#include <stb_truetype.h>

#include <cmath>
#include <vector>

// Built in, so that a picture is the same on every machine.
asm(".pushsection .rodata\n"
    "nusselt_font_begin: .incbin \"" NUSSELT_FONT
    "\"\n"
    "nusselt_font_end:\n"
    ".popsection\n");
extern "C" [[gnu::visibility("hidden")]] const std::uint8_t nusselt_font_begin[], nusselt_font_end[];

namespace nusselt {

std::span<const std::uint8_t> built_in_font() {
    return {nusselt_font_begin, nusselt_font_end};
}

namespace io {

namespace {

const stbtt_fontinfo* typeface() {
    static const stbtt_fontinfo parsed = [] {
        stbtt_fontinfo info{};
        stbtt_InitFont(&info, built_in_font().data(), 0);
        return info;
    }();
    return &parsed;
}

float scale_for_capitals(double size) {
    int top = 1;
    stbtt_GetCodepointBox(typeface(), 'H', nullptr, nullptr, nullptr, &top);
    return static_cast<float>(size / top);
}

}  // namespace

Line::Line(std::string_view text, double size, double room)
    : letters_(code_points(text)), size_(size), scale_(scale_for_capitals(size)) {
    if (length() <= room) return;
    std::size_t kept = 0;
    for (double used = 1.5 * size; (used += advance_after(kept)) < room;) ++kept;
    letters_.resize(kept);
    letters_ += U'…';
}

double Line::advance_after(std::size_t letter) const {
    const int own = static_cast<int>(letters_[letter]);
    int advance = 0;
    stbtt_GetCodepointHMetrics(typeface(), own, &advance, nullptr);
    if (letter + 1 < letters_.size())
        advance += stbtt_GetCodepointKernAdvance(typeface(), own, static_cast<int>(letters_[letter + 1]));
    return advance * double{scale_};
}

double Line::length() const {
    double sum = 0;
    for (std::size_t i = 0; i < letters_.size(); ++i) sum += advance_after(i);
    return sum;
}

void Line::draw(const std::function<void(glm::ivec2, double)>& ink) const {
    double pen = 0;
    std::vector<std::uint8_t> coverage;
    for (std::size_t i = 0; i < letters_.size(); pen += advance_after(i++)) {
        const int letter = static_cast<int>(letters_[i]);
        const auto shift = static_cast<float>(pen - std::floor(pen));
        glm::ivec2 low;
        glm::ivec2 high;
        stbtt_GetCodepointBitmapBoxSubpixel(typeface(), letter, scale_, scale_, shift, 0, &low.x, &low.y,
                                            &high.x, &high.y);
        const glm::ivec2 box = high - low;
        coverage.assign(static_cast<std::size_t>(box.x) * box.y, 0);
        stbtt_MakeCodepointBitmapSubpixel(typeface(), coverage.data(), box.x, box.y, box.x, scale_, scale_,
                                          shift, 0, letter);
        const glm::ivec2 corner = low + glm::ivec2(std::floor(pen), std::round(size_));
        for (int pixel = 0; pixel < box.x * box.y; ++pixel) {
            if (coverage[pixel] > 0)
                ink(corner + glm::ivec2(pixel % box.x, pixel / box.x), coverage[pixel] / 255.0);
        }
    }
}

}  // namespace io
}  // namespace nusselt
