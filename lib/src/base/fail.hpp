#pragma once

#include <nusselt/error.hpp>

#include <fmt/core.h>

#include <utility>

namespace nusselt {

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace nusselt
