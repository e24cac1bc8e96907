#pragma once

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// All that the two kinds of options share, but the dome and the progress.
inline FactorOptions row_options_of(const SolarOptions& options) {
    return {.by = options.by,
            .sensors = options.sensors,
            .rows = options.rows,
            .resolution = options.resolution,
            .samples = options.samples,
            .seed = options.seed,
            .stop = options.stop,
            .checkpoint = options.checkpoint,
            .sensor_names = options.sensor_names};
}

}  // namespace nusselt::solar
