#pragma once

#include <nusselt/pictures.hpp>

namespace nusselt::io {

/// Throws Error (bad_input) for so many stops that numbers would overflow.
void check_exposure(double exposure);

/// From red, green and blue, row by row from the top.
std::string encode_png(std::span<const std::uint8_t> codes, int width, int height);
/// Exposed, in sRGB.
std::string encode_png(const Image& image);

}  // namespace nusselt::io
