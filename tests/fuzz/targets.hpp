#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace nusselt::fuzz {

/// The parsers that we wrote, each named by the extension of its files.
const std::vector<std::string>& targets();

/// Reads the bytes as a file of that kind, in this folder, and returns whether they were taken. Bad input is
/// the only error that may come of it; any other is thrown on.
bool feed(std::string_view target, std::string_view bytes, const std::filesystem::path& folder);

}  // namespace nusselt::fuzz
