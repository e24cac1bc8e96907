#pragma once

namespace nusselt::gl {

/// Whether GLFW is initialised, by us or by the caller.
bool glfw_is_running();

}  // namespace nusselt::gl
