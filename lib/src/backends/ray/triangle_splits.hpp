#pragma once

#include "device/embree/device.hpp"
#include "geometry/float_frame.hpp"

namespace nusselt::embree {

/// Padded boxes in the frame that together hold these triangles of the mesh, each with its triangle's number.
/// With `may_split`, a triangle that fills its box badly gets several, after Karras and Aila (2013). That
/// takes a tenth of the time of spatial splits in the builder, and traces nearly as fast.
std::vector<RTCBuildPrimitive> boxes_around(const TriangleMesh& mesh, std::size_t first, std::size_t count,
                                            const FloatFrame& frame, bool may_split);

}  // namespace nusselt::embree
