#pragma once

#include "engine/engine_choice.hpp"

namespace nusselt {

/// Takes a job from its checkpoint, if any, to its last row, on whatever paths it takes. With a matrix, the
/// rows are stored there before the sink gets them. Fills in all of the report but its total time.
void run_job(Job& job, EngineChoice& engines, SparseMatrix* matrix, const RowSink& sink, Report& report);

}  // namespace nusselt
