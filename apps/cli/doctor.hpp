#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

/// Prints what works on this machine and what to do about the rest. Returns the exit status.
int run_doctor(const Arguments& arguments);

}  // namespace nusselt::cli
