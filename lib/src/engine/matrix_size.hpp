#pragma once

#include "job/backend.hpp"

namespace nusselt {

/// Makes room for the task's matrix. If that might be large, a few rows are computed first to estimate it.
/// Throws Error (bad_input), with the estimate and the ways out, if it would not fit in memory.
void reserve_matrix(const Task& task, Backend& backend, SparseMatrix& matrix);

}  // namespace nusselt
