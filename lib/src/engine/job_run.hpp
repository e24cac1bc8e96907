#pragma once

#include "engine/backend_chooser.hpp"

namespace nusselt {

/// Takes a job from its checkpoint, if any, to its last row, on whatever paths it takes. With a matrix, the
/// rows are stored there before the sink gets them. Fills in all of the report but its total time.
void run_job(const Job& job, BackendChooser& chooser, SparseMatrix* matrix, const RowSink& sink,
             Report& report);

/// Throws now what opening the job's checkpoint, if any, would throw.
void check_checkpoint(const Job& job, const BackendChooser& chooser);

}  // namespace nusselt
