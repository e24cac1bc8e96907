#pragma once

#include "job/backend.hpp"

namespace nusselt::contour {

// These integrate each pair of surfaces, to a job's tolerance.
extern const BackendType openmp_backend;
extern const BackendType opencl_backend;

}  // namespace nusselt::contour
