#pragma once

#include <filesystem>
#include <string>

namespace nusselt::io {

/// Where a name in the file `naming` leads, with all links followed. Empty if nothing is there.
std::filesystem::path locate_companion(const std::filesystem::path& naming, std::string name);

/// Finds a file that a scene names, relative to the file `naming` it. Throws Error (bad_input), with the
/// cause alone, unless that is an ordinary file in the folder of `scene` or below, with all links followed.
std::filesystem::path find_companion(const std::filesystem::path& scene, const std::filesystem::path& naming,
                                     const std::string& name);

}  // namespace nusselt::io
