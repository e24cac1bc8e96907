#pragma once

#include <string>

namespace nusselt::view {

/// For a new file in the current folder.
std::string unused_name(std::string_view extension);

/// Writes what has been drawn to a PNG of such a name, and returns the name.
std::string save_screenshot(int width, int height);

}  // namespace nusselt::view
