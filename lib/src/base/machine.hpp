// What this process may use of the machine.
#pragma once

#include <cstddef>
#include <filesystem>

namespace nusselt {

/// Bytes that can still be allocated without swapping, within the limits of the process and its container.
std::size_t available_memory();

/// The cores that the process may run on, or fewer if its container's quota of CPU time says so.
int usable_cores();

/// For what is kept between runs: NUSSELT_CACHE_DIR, or else in the user's cache folder. Empty: nothing is.
std::filesystem::path cache_folder();

}  // namespace nusselt
