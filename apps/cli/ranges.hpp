#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

// These throw Error (bad_input) for the values that the library would meet only after the work.

void check_ranges(const Arguments& arguments);
/// For the ranges that depend on the scene.
void check_ranges(const Arguments& arguments, const Scene& scene);

}  // namespace nusselt::cli
