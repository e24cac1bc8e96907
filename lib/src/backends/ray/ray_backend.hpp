#pragma once

#include "job/backend.hpp"

namespace nusselt::ocl {

/// Finds visibility by tracing rays in OpenCL.
extern const BackendType ray_backend;

}  // namespace nusselt::ocl
