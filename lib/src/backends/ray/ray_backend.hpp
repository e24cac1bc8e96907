#pragma once

#include "job/backend.hpp"

#include <memory>

namespace nusselt::ocl {

/// Finds visibility by tracing rays in OpenCL. Throws Error (path_unavailable) if there is no device for it,
/// or with `needs_gpu`, no GPU.
std::unique_ptr<Backend> make_ray_engine(const EngineOptions& options, bool needs_gpu);

}  // namespace nusselt::ocl
