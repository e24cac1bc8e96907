#pragma once

#include "engine/backend_chooser.hpp"
#include "engine/checkpoint.hpp"

namespace nusselt {

/// What becomes of a job's rows.
struct Destination {
    /// Gets every row, in order. With an operand, the row's `factors` are its y, and it has no columns.
    RowSink sink;
    /// If set, the rows are also stored here. Those that a backend multiplies itself are not.
    SparseMatrix* matrix = nullptr;
    const Operand* operand = nullptr;
};

/// Takes a job from its checkpoint, if any, to its last row, on whatever paths it takes. Fills in all of the
/// report but its total time. A job of no rows still leaves its scene on a path that has passed its
/// self-test.
void run_job(const Job& job, BackendChooser& chooser, const Destination& destination, Report& report);

/// One row of y = F x.
void multiply_row(std::span<const std::uint32_t> columns, std::span<const double> factors,
                  const Operand& operand, double* y);

/// Throws now what opening the job's checkpoint, if any, would throw.
void check_checkpoint(const Job& job, const BackendChooser& chooser);

/// All that the rows of a job depend on. It is taken from what the caller gave, not from what was made of
/// that, so it is the same in every release.
io::Settings identity_of(const Job& job, EngineKind engine);

/// Makes room for the task's matrix. If that might be large, a few rows are computed first to estimate it.
/// Throws Error (bad_input), with the estimate and the ways out, if it would not fit in memory.
void reserve_matrix(const Task& task, Backend& backend, SparseMatrix& matrix);

}  // namespace nusselt
