#pragma once

#include <vector>

namespace nusselt::pictures {

/// A luminance, and how much of the picture or the scene has it.
using Brightness = std::pair<double, double>;

/// In stops. It brings the middle to a mid grey, as far as the bright parts allow.
double choose_exposure(std::vector<Brightness> samples);

}  // namespace nusselt::pictures
