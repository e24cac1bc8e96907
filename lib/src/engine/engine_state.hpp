#pragma once

#include "base/access.hpp"
#include "engine/backend_chooser.hpp"

namespace nusselt {

struct detail::EngineState {
    explicit EngineState(const EngineOptions& given) : options(given), chooser(given) {}

    /// See run_job(). With a dome, the columns are its patches alone.
    Report run(const SceneData& scene, const FactorOptions& factor_options, std::optional<SkyDome> dome,
               SparseMatrix* matrix, const RowSink& sink);

    EngineOptions options;
    BackendChooser chooser;
};

}  // namespace nusselt
