#pragma once

#include "embree/device.hpp"
#include "job/job.hpp"
#include "rays/float_frame.hpp"

namespace nusselt::embree {

/// Watertight, with a primitive for each triangle.
std::shared_ptr<RTCSceneTy> commit_triangles(const Device& device, const TriangleMesh& mesh,
                                             const rays::FloatFrame& frame);

/// The same for rays that only ask whether they are blocked.
std::shared_ptr<RTCSceneTy> commit_occluders(const Device& device, const TriangleMesh& mesh,
                                             const rays::FloatFrame& frame);

/// A job's triangles in Embree, watertight.
struct TracedScene {
    TracedScene(const Device& device, const Job& job, const rays::FloatFrame& frame);

    std::shared_ptr<RTCSceneTy> handle;
    std::vector<SideIds> ids;  ///< For each of Embree's primitives.
};

}  // namespace nusselt::embree
