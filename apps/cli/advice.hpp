#pragma once

#include "child.hpp"

#include <string>
#include <vector>

namespace nusselt::cli {

bool works(const Json& finding);

/// What to install or set, for the findings of examine_machine() and the GPUs in this machine.
std::vector<std::string> advise(const Json& findings);

}  // namespace nusselt::cli
