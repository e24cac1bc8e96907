// Numbers as spreadsheets show them: with a point or a comma, and perhaps with marks for thousands.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nusselt::io {

/// The text with a decimal point and no other marks, if it is a number whose decimal mark is `mark`.
std::optional<std::string> plain_numeral(std::string_view text, char mark);

}  // namespace nusselt::io
