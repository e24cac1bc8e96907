#pragma once

#include "device/embree/device.hpp"
#include "job/shade_job.hpp"

namespace nusselt::embree {

/// The job must outlive it.
std::unique_ptr<ShadeFinder> make_shade_finder(const Device& device, const ShadeJob& job,
                                               std::optional<std::size_t> budget);

}  // namespace nusselt::embree
