#pragma once

#include <cstddef>

namespace nusselt {

/// The bytes that this process can still get without swapping, by the machine, its container and its limits.
std::size_t available_memory();

}  // namespace nusselt
