#pragma once

#include "engine/backend_chooser.hpp"
#include "engine/checkpoint.hpp"

namespace nusselt {

/// Takes a job from its checkpoint, if any, to its last row, on whatever paths it takes. With a matrix, the
/// rows are stored there before the sink gets them. Fills in all of the report but its total time.
void run_job(const Job& job, BackendChooser& chooser, SparseMatrix* matrix, const RowSink& sink,
             Report& report);

/// Throws now what opening the job's checkpoint, if any, would throw.
void check_checkpoint(const Job& job, const BackendChooser& chooser);

/// All that the rows of a job depend on. It is taken from what the caller gave, not from what was made of
/// that, so it is the same in every release.
io::Settings identity_of(const Job& job, EngineKind engine);

/// Makes room for the task's matrix. If that might be large, a few rows are computed first to estimate it.
/// Throws Error (bad_input), with the estimate and the ways out, if it would not fit in memory.
void reserve_matrix(const Task& task, Backend& backend, SparseMatrix& matrix);

}  // namespace nusselt
