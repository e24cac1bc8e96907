#pragma once

namespace nusselt::gl {

/// Whether GLFW is initialised, by us or by the caller.
bool glfw_is_running();

/// glfwInit(), without a try of Wayland where there can be none. Returns whether it succeeded.
bool start_glfw();

}  // namespace nusselt::gl
