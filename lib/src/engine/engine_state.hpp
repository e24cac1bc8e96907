#pragma once

#include "engine/engine_choice.hpp"

namespace nusselt {

struct detail::EngineState {
    explicit EngineState(const EngineOptions& given) : options(given), engines(given) {}

    /// See run_job(). With a dome, the columns are its patches alone.
    Report run(const SceneData& scene, const FactorOptions& factor_options, std::optional<SkyDome> dome,
               SparseMatrix* matrix, const RowSink& sink);

    EngineOptions options;
    EngineChoice engines;
    EngineChoice integrators = engines.without_pixels(true);
    EngineChoice tracers = engines.without_pixels(false);
};

}  // namespace nusselt
