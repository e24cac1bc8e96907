#pragma once

#include "base/non_copyable.hpp"

#include <cstdint>

namespace nusselt::gl {

/// A context with its display and surfaces: all that it takes to make it current. The handles are untyped
/// to keep X11's macros out of our headers.
struct Binding {
    enum class Api { none, egl, glx };

    Api api = Api::none;
    void* display = nullptr;
    void* context = nullptr;
    std::uintptr_t draw = 0;
    std::uintptr_t read = 0;

    /// What is current on this thread.
    static Binding current();

    /// Makes this current in place of whatever is. If that fails, nothing is current.
    bool activate() const;  // NOLINT(modernize-use-nodiscard): a destructor can only try

    bool operator==(const Binding&) const = default;
};

/// Puts back, when it goes, what was current when it was made.
class BindingGuard : NonCopyable {
public:
    ~BindingGuard() { before_.activate(); }

    [[nodiscard]] const Binding& before() const { return before_; }

private:
    Binding before_ = Binding::current();
};

}  // namespace nusselt::gl
