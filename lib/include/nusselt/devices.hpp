#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>

#include <string>
#include <vector>

namespace nusselt {

struct Device {
    std::string name{};
    std::string driver{};
    bool is_gpu = false;
};

// These throw Error (path_unavailable), with the reason, if there is none.

/// In the order in which EngineOptions::device counts them.
[[nodiscard]] NUSSELT_API std::vector<Device> opencl_devices();
/// Those that offer OpenGL 4.5 through that kind of context. Automatic stands for EGL.
[[nodiscard]] NUSSELT_API std::vector<Device> opengl_devices(GlContext context = GlContext::automatic);

}  // namespace nusselt
