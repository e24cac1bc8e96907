#pragma once

#include <filesystem>
#include <string>

namespace nusselt::io {

/// Finds a file that a scene names, relative to the file `naming` it. Throws Error (bad_input), with the
/// cause alone, unless that is an ordinary file in the folder of `scene` or below, with all links followed.
std::filesystem::path find_companion(const std::filesystem::path& scene, const std::filesystem::path& naming,
                                     std::string name);

}  // namespace nusselt::io
