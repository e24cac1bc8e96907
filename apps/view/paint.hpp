// False colours, for numbers and for IDs.
#pragma once

#include "app_support.hpp"

namespace nusselt::view {

/// Red in the lowest byte and alpha in the highest, as OpenGL and Dear ImGui both take it.
using Colour = std::uint32_t;

/// From dark blue at 0 to yellow at 1.
Colour ramp(double share);

/// Numbers on a scale.
struct Painting {
    const char* title = "";
    double low = 0;
    double high = 0;
    std::vector<Colour> colours;  ///< On a logarithmic scale, clear for zeros.
    bool is_linear = false;
};

/// The scale spans so many powers of ten, up to `high`, or with none up to nearly the largest value.
Painting paint_values(const char* title, std::span<const double> values, int decades,
                      std::optional<double> high = {});

/// From zero to the largest, unless there is a range. One more colour follows, which is clear.
Painting paint_evenly(const char* title, std::span<const double> values,
                      std::optional<std::array<double, 2>> range);

/// The hemicube unfolded into a cross, 2R each way, from the top. IDs below `first_shown` are grey.
std::vector<Colour> paint_ids(const IdImage& image, std::uint32_t first_shown);

}  // namespace nusselt::view
