#pragma once

#include "base/fail.hpp"

namespace nusselt {

/// What went wrong on a path, which decides how to go on.
enum class FaultKind {
    lost_work,      ///< A stamp or a checksum is wrong. The same work may succeed next time.
    broken,         ///< The driver reported an error, and its context cannot be trusted.
    out_of_memory,  ///< Smaller batches may fit.
    unfit,          ///< It will go wrong again: a failed build, or a wrong answer to a known question.
};

/// An Error (path_failed) of a known kind. Any other counts as `broken`.
class Fault : public Error {
public:
    Fault(FaultKind kind, const std::string& message) : Error(ErrorCode::path_failed, message), kind_(kind) {}

    [[nodiscard]] FaultKind kind() const { return kind_; }

private:
    FaultKind kind_;
};

template <typename... Args>
[[noreturn]] void fail(FaultKind kind, fmt::format_string<Args...> message, Args&&... args) {
    throw Fault(kind, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace nusselt
