#pragma once

#include "backends/raster/image_path.hpp"
#include "job/shade_job.hpp"

namespace nusselt::raster {

/// Over all faces together, if each were seen face on.
double pixels_for(const ShadeJob& job);

/// Draws the scene from each direction, and counts the pixels of each target. The targets must be cells. The
/// arguments must outlive it.
std::unique_ptr<ShadeFinder> make_shade_finder(ImagePath& path, const ShadeJob& job);

}  // namespace nusselt::raster
