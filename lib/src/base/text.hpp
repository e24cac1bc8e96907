#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace nusselt {

/// "a, b, c and 4 more": the first few of `count` items.
std::string list_some(std::size_t count, const std::function<std::string(std::size_t)>& item);

/// "1 face", "2 faces".
std::string counted(std::size_t count, std::string_view noun);

/// The first name that has come before, or null.
const std::string* repeated_among(std::span<const std::string> names);

std::string lower_case(std::string_view text);

/// Text from a file, made fit for a message: short, quoted and printable.
std::string excerpt(std::string_view text);

/// The code points of UTF-8 text. Bytes that are not UTF-8 are taken as Latin-1.
std::u32string code_points(std::string_view text);

/// The same text as valid UTF-8.
std::string to_utf8(std::string_view text);
std::string to_utf8(std::u32string_view points);

}  // namespace nusselt
