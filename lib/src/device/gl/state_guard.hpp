#pragma once

#include "base/non_copyable.hpp"
#include "device/gl/api.hpp"

#include <functional>
#include <vector>

namespace nusselt::gl {

/// The viewports and the storage buffer bindings that we use, counted from zero.
constexpr GLuint viewports_used = 6;
constexpr GLuint storage_bindings_used = 4;

/// Sets all state that could bend our drawing or copying to what we assume.
void set_neutral_state();

/// For the caller's context: saves all the state that we set, makes it neutral, and restores it at the end.
/// Errors that were pending are lost, since OpenGL cannot raise them again.
class StateGuard : NonCopyable {
public:
    StateGuard();
    ~StateGuard();

private:
    void save_switches();
    void save_bindings();
    void save_viewports();
    void save_output_state();

    std::vector<std::function<void()>> restorers_;
};

}  // namespace nusselt::gl
