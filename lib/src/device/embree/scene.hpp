#pragma once

#include "device/embree/device.hpp"

#include "geometry/float_frame.hpp"

namespace nusselt::embree {

/// Triangles in Embree, watertight.
struct TracedScene {
    /// With `may_join`, two triangles of a patch may become one primitive. `triangle_ids` may be empty.
    TracedScene(const Device& device, const TriangleMesh& mesh, const FloatFrame& frame, bool may_join,
                std::vector<SideIds> triangle_ids = {});

    std::shared_ptr<RTCSceneTy> handle;
    std::vector<SideIds> ids;  ///< For each of Embree's primitives.
};

}  // namespace nusselt::embree
