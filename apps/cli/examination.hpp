#pragma once

#include "child.hpp"

namespace nusselt::cli {

/// Lists the devices and tests every path, each in a process of its own that has so many seconds.
/// docs/troubleshooting.md describes the result.
Json examine_machine(double timeout);

}  // namespace nusselt::cli
