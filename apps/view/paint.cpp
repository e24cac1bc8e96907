#include "paint.hpp"

#include <algorithm>
#include <cmath>

namespace nusselt::view {

namespace {

constexpr Colour opaque = 0xFF000000;

Colour colour_of(std::uint32_t id, const IdImage& image, std::uint32_t first_shown) {
    if (id == IdImage::escaped) return opaque;
    if (id == image.column_count) return opaque | 0xFF00FF;
    return opaque | (id < first_shown || id > image.column_count ? 0x404040
                                                                 : ((id + 1) * 0x9E3779B1U >> 8U) | 0x202020);
}

}  // namespace

Colour ramp(double share) {
    const auto [red, green, blue] = false_colour(share);
    return opaque | Colour{blue} << 16U | Colour{green} << 8U | red;
}

Painting paint_evenly(const char* title, std::span<const double> values,
                      std::optional<std::array<double, 2>> range) {
    const auto [low, high] = range.value_or(std::array{0.0, *std::max_element(values.begin(), values.end())});
    Painting painting{title, low, high, {}, true};
    for (const double value : values) painting.colours.push_back(ramp((value - low) / (high - low)));
    painting.colours.push_back(0);
    return painting;
}

Painting paint_values(const char* title, std::span<const double> values, int decades,
                      std::optional<double> high) {
    std::vector<double> ranked;
    std::copy_if(values.begin(), values.end(), std::back_inserter(ranked),
                 [](double value) { return value > 0; });
    std::sort(ranked.begin(), ranked.end());
    const double top = high.value_or(ranked.empty() ? 1 : ranked[ranked.size() * 99 / 100]);
    Painting painting{title, top * std::pow(10, -decades), top, {}};
    painting.colours.reserve(values.size());
    for (const double value : values)
        painting.colours.push_back(value > 0 ? ramp(std::log10(value / painting.low) / decades) : 0);
    return painting;
}

// The sides look along the top's x, y, -x and -y, and each lies with its upper edge against the top.
std::vector<Colour> paint_ids(const IdImage& image, std::uint32_t first_shown) {
    const auto side = static_cast<std::size_t>(image.resolution);
    const std::size_t half = side / 2;
    const std::size_t last = 2 * side - 1;
    std::vector<Colour> cross(4 * side * side);
    for (std::size_t i = 0; i < image.ids.size(); ++i) {
        const std::size_t along = half + i % side;
        const std::size_t row = i / side;
        const std::size_t rise = row % half;
        const std::array<std::pair<std::size_t, std::size_t>, 5> places{{{along, half + row},
                                                                         {last - rise, along},
                                                                         {last - along, last - rise},
                                                                         {rise, last - along},
                                                                         {along, rise}}};
        const auto [x, y] = places[row < side ? 0 : row / half - 1];
        cross[(last - y) * 2 * side + x] = colour_of(image.ids[i], image, first_shown);
    }
    return cross;
}

}  // namespace nusselt::view
