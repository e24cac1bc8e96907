#pragma once

#include <string>
#include <vector>

namespace nusselt::ocl {

/// For each driver that is registered with OpenCL's loader but does not load: its file, and the cause. The
/// loader itself passes over them in silence.
std::vector<std::string> drivers_that_do_not_load();

}  // namespace nusselt::ocl
