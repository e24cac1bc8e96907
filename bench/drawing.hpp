#pragma once

#include "backends/raster/raster_run.hpp"

namespace nusselt::bench {

std::vector<Batch<View>> all_batches(const raster::RasterRun& run);

/// Batch after batch, with no wait between them.
double seconds_to_draw(raster::Renderer& renderer, const Task& task);

}  // namespace nusselt::bench
