#pragma once

#include <string_view>

namespace nusselt {

/// In `pattern`, `*` is any text and `?` one character. All else, brackets too, stands for itself.
bool matches(std::string_view pattern, std::string_view name);

}  // namespace nusselt
