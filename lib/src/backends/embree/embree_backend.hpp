#pragma once

#include "job/backend.hpp"

#include <memory>

namespace nusselt::embree {

/// Finds visibility with Embree's packets of rays, and OpenMP.
std::unique_ptr<Backend> make_engine(const EngineOptions& options);

}  // namespace nusselt::embree
