#pragma once

#include "arguments.hpp"
#include "ranks.hpp"

namespace nusselt::cli {

/// Throws now what would go wrong after the work.
void check_sky_output(const Arguments& arguments, const Ranks& ranks);

/// Computes this rank's rows, which the arguments have, and writes all rows or a summary of them.
Report run_sky(const Arguments& arguments, const Scene& scene, const RowRange& all_rows, Engine& engine,
               const Ranks& ranks);

}  // namespace nusselt::cli
