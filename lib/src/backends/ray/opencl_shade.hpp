#pragma once

#include "device/cl/device.hpp"
#include "device/embree/device.hpp"
#include "job/shade_job.hpp"

namespace nusselt::ocl {

/// Builds kernels/cl/shade.cl.
cl::Program build_shade_program(const Queue& queue);

/// The queue and the job must outlive it.
std::unique_ptr<ShadeFinder> make_shade_finder(const Queue& queue, const cl::Program& program,
                                               const embree::Device& builder, const ShadeJob& job,
                                               std::size_t budget);

}  // namespace nusselt::ocl
