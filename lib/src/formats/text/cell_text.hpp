#pragma once

#include <string>
#include <string_view>

namespace nusselt::io {

/// Puts an apostrophe wherever a spreadsheet might begin a cell and then find a formula. An apostrophe in
/// such a place gets one too, which keeps names distinct.
std::string guard_formulas(std::string_view name);

/// The reverse.
std::string without_guards(std::string_view text);

}  // namespace nusselt::io
