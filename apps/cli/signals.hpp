#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace nusselt::cli {

/// From here on, Ctrl-C, a hang-up or a request to terminate ends the process at once, whatever it is doing,
/// and leaves no part of these outputs behind. Call it before any thread starts.
void end_cleanly_on_signals(std::vector<std::optional<std::filesystem::path>> outputs);

}  // namespace nusselt::cli
