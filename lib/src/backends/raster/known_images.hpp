#pragma once

#include "backends/raster/image_path.hpp"

namespace nusselt::raster {

/// Reduces made-up images, and compares each sum with that of a plain loop. Throws Fault if one differs. The
/// path's context must be current.
void reduce_known_images(ImagePath& path);

}  // namespace nusselt::raster
