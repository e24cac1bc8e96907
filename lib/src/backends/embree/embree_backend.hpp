#pragma once

#include "job/backend.hpp"

namespace nusselt::embree {

/// Finds visibility with Embree's packets of rays, and OpenMP.
extern const BackendType backend;

}  // namespace nusselt::embree
