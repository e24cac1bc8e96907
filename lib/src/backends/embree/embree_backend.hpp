#pragma once

#include "backends/beams/shade_tracer.hpp"
#include "device/embree/device.hpp"
#include "job/backend.hpp"

namespace nusselt::embree {

/// Finds visibility with Embree's packets of rays, and OpenMP.
extern const BackendType backend;

/// The job must outlive it.
std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Device& device, const Task& task,
                                                     std::optional<std::size_t> budget);

}  // namespace nusselt::embree
