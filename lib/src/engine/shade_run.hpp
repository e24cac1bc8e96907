#pragma once

#include "engine/engine_choice.hpp"

namespace nusselt {

/// Takes each row's number among those selected, and its bins.
using InsolationSink = std::function<void(std::size_t, std::span<const Insolation>)>;

/// Takes a job to its last row, on whatever paths it takes. `job` is the one that `shade` was made from.
void run_shade_job(Job& job, const ShadeJob& shade, EngineChoice& engines, const InsolationSink& sink,
                   Report& report);

}  // namespace nusselt
