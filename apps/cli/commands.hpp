#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

/// Throws Error.
void run_command(Arguments arguments);

}  // namespace nusselt::cli
