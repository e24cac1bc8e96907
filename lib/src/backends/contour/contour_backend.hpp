#pragma once

#include "job/backend.hpp"

#include <memory>

namespace nusselt::contour {

// These integrate each pair of surfaces, to a job's tolerance.

std::unique_ptr<Backend> make_host_engine(const EngineOptions& options);
/// Throws Error (path_unavailable) if there is no device for it, or with `needs_gpu`, no GPU.
std::unique_ptr<Backend> make_device_engine(const EngineOptions& options, bool needs_gpu);

}  // namespace nusselt::contour
