#pragma once

#include "base/input_file.hpp"
#include "geometry/vector.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::io {

/// From 0 to 1, and still linear but for the highlights.
Vec for_display(const Vec& radiosity, double exposure);

/// Throws Error (bad_input) for so many stops that numbers would overflow.
void check_exposure(double exposure);

/// From red, green, blue and perhaps alpha, row by row from the top.
std::string encode_png(std::span<const std::uint8_t> codes, int width, int height);
/// Exposed, in sRGB.
std::string encode_png(const Image& image);
std::string encode_exr(const Image& image);

}  // namespace nusselt::io
