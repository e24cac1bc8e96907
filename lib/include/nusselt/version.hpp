#pragma once

#include <nusselt/export.h>

#include <string_view>

namespace nusselt {

/// Of the library that is running, such as "0.1.0".
[[nodiscard]] NUSSELT_API std::string_view version() noexcept;

}  // namespace nusselt
