#pragma once

#include "arguments.hpp"
#include "ranks.hpp"

namespace nusselt::cli {

/// Throws now what would go wrong after the work.
void check_sky_output(const Arguments& arguments, const Ranks& ranks);

/// Computes, and writes the output or a summary.
Report run_sky(const Arguments& arguments, const Scene& scene, Engine& engine, const Ranks& ranks);

}  // namespace nusselt::cli
