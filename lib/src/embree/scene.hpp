#pragma once

#include "embree/device.hpp"
#include "rays/float_frame.hpp"

namespace nusselt::embree {

/// The triangles in Embree, watertight, and numbered as in the geometry.
std::shared_ptr<RTCSceneTy> make_scene(const Device& device, const Geometry& geometry,
                                       const rays::FloatFrame& frame);

}  // namespace nusselt::embree
