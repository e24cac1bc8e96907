// False colours, for numbers and for IDs.
#pragma once

#include <nusselt/results.hpp>

namespace nusselt::view {

/// Red in the lowest byte and alpha in the highest, as OpenGL and Dear ImGui both take it.
using Colour = std::uint32_t;

/// From dark blue at 0 to yellow at 1.
Colour ramp(double share);

/// Numbers on a logarithmic scale.
struct Painting {
    const char* title = "";
    double low = 0;
    double high = 0;
    std::vector<Colour> colours;  ///< Clear for zeros.
};

/// The scale spans so many powers of ten, up to `high`, or with none up to nearly the largest value.
Painting paint_values(const char* title, std::span<const double> values, int decades,
                      std::optional<double> high = {});

/// The hemicube unfolded into a cross, 2R each way, from the top. IDs below `first_shown` are grey.
std::vector<Colour> paint_ids(const IdImage& image, std::uint32_t first_shown);

}  // namespace nusselt::view
