#pragma once

#include "device/embree/device.hpp"

#include "geometry/float_frame.hpp"

namespace nusselt::embree {

/// Watertight, with a primitive for each triangle.
std::shared_ptr<RTCSceneTy> commit_triangles(const Device& device, const TriangleMesh& mesh,
                                             const FloatFrame& frame);

/// The same for rays that only ask whether they are blocked.
std::shared_ptr<RTCSceneTy> commit_occluders(const Device& device, const TriangleMesh& mesh,
                                             const FloatFrame& frame);

/// Triangles in Embree, watertight, with the IDs that their sides show.
struct TracedScene {
    TracedScene(const Device& device, const TriangleMesh& mesh, std::vector<SideIds> triangle_ids,
                const FloatFrame& frame);

    std::shared_ptr<RTCSceneTy> handle;
    std::vector<SideIds> ids;  ///< For each of Embree's primitives.
};

}  // namespace nusselt::embree
