#pragma once

#include "backends/beams/shade_tracer.hpp"
#include "backends/ray/device_scene.hpp"

namespace nusselt::ocl {

/// Builds kernels/cl/shade.cl.
cl::Program build_shade_program(const Queue& queue);

/// The queue and the job must outlive it.
std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Queue& queue, const cl::Program& program,
                                                     const DeviceScene& scene, const Task& task,
                                                     std::size_t budget);

}  // namespace nusselt::ocl
