#pragma once

#include "arguments.hpp"
#include "ranks.hpp"

namespace nusselt::cli {

/// Throws Error.
void run_command(Arguments arguments, const Ranks& ranks);

}  // namespace nusselt::cli
