#pragma once

#include "base/fail.hpp"

#include <filesystem>
#include <string>

namespace nusselt::io {

/// All the bytes of a file or a pipe. Throws Error (bad_input) with the file's name and the cause.
std::string read_bytes(const std::filesystem::path& file);

/// Throws Error (bad_input) as "file: cause".
template <typename... Args>
[[noreturn]] void reject(const std::filesystem::path& file, fmt::format_string<Args...> cause,
                         Args&&... args) {
    fail(ErrorCode::bad_input, "{}: {}", file.string(), fmt::format(cause, std::forward<Args>(args)...));
}

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace nusselt::io
