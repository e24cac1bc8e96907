#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

/// Throws now what would be wrong with the outputs after the work.
void check_daylight_output(const Arguments& arguments);
Report run_daylight(const Arguments& arguments, const Scene& scene, Engine& engine);

}  // namespace nusselt::cli
