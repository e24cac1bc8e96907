#pragma once

#include <nusselt/pictures.hpp>

namespace nusselt::io {

/// Throws Error (bad_input) for so many stops that numbers would overflow.
void check_exposure(double exposure);

/// Exposed, in sRGB.
std::string encode_png(const Image& image);

}  // namespace nusselt::io
