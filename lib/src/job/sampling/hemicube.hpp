#pragma once

namespace nusselt {

constexpr int max_resolution = 4096;

/// Throws Error (bad_input) unless a hemicube can have this resolution.
void check_resolution(int resolution);

}  // namespace nusselt
