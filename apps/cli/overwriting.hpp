#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

// These throw Error (bad_input) if an output would replace a file.

/// Another of the files on the command line.
void check_distinct_files(const Arguments& arguments);
/// One of those that the scene's files name.
void check_outputs_spare(const Arguments& arguments, std::span<const std::filesystem::path> named_files);

}  // namespace nusselt::cli
