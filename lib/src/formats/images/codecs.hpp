#pragma once

#include "base/input_file.hpp"
#include "geometry/vector.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::io {

/// From 0 to 1, and still linear but for the highlights.
Vec for_display(const Vec& radiosity, double exposure);

/// Throws Error (bad_input) for so many stops that numbers would overflow.
void check_exposure(double exposure);

/// From red, green and blue, row by row from the top.
std::string encode_png(std::span<const std::uint8_t> codes, int width, int height);
/// Exposed, in sRGB.
std::string encode_png(const Image& image);

// These give an sRGB image as a texture that repeats, with (0, 0) at its top left. Only its header is read
// now, so form factors never pay for the rest. They, and the texture's first call, throw Error (bad_input).
Texture read_texture(const std::filesystem::path& file);
Texture read_texture(std::string name, std::vector<unsigned char> bytes);

}  // namespace nusselt::io
