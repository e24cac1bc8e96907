#pragma once

#include <nusselt/export.h>

#include <stdexcept>
#include <string>

namespace nusselt {

enum class NUSSELT_API ErrorCode {
    bad_input,         ///< A file, a mesh or an option is wrong. The message names the place.
    cannot_write,      ///< An output was not written. A file that was there before is untouched.
    path_unavailable,  ///< The engine, transport or reduction cannot run on this machine.
    path_failed,       ///< It started, and then the driver failed or gave a wrong answer.
    cancelled,         ///< The caller asked to stop.
};

/// What the library throws. Exceptions from the caller's callbacks pass through unchanged.
class NUSSELT_API Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace nusselt
