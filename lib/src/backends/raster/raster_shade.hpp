#pragma once

#include "backends/raster/image_path.hpp"
#include "job/task.hpp"

namespace nusselt::raster {

/// Over so many targets together, if each were seen face on.
double pixels_for(const Job& job, std::size_t targets);

/// Draws the scene from each direction, and counts the pixels of each target. The targets must be cells.
void draw_shade(ImagePath& path, const Task& task, const RowSink& sink, Report& report);

}  // namespace nusselt::raster
