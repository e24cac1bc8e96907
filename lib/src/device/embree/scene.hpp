#pragma once

#include "device/embree/device.hpp"

#include "geometry/float_frame.hpp"

namespace nusselt::embree {

/// Triangles in Embree, watertight.
class TracedScene {
public:
    /// With `may_join`, two triangles of a patch may become one primitive. The triangles of the bodies come
    /// last.
    TracedScene(const Device& device, const TriangleMesh& mesh, const FloatFrame& frame, bool may_join,
                std::span<const Body> bodies = {});

    /// Follows the bodies with these numbers.
    void move(const Device& device, const Geometry& geometry, const FloatFrame& frame,
              std::span<const std::size_t> changed);

    /// Where a hit lies in `triangles`. A miss gives some place that is no less than its size.
    [[nodiscard]] std::size_t place_of(unsigned shape, unsigned primitive) const {
        return shape_starts_[std::min<std::size_t>(shape, shape_starts_.size() - 1)] + primitive;
    }

    std::shared_ptr<RTCSceneTy> handle;
    std::vector<std::uint32_t> triangles;  ///< For each of Embree's primitives, one that it was made from.

private:
    std::vector<std::size_t> shape_starts_{0};
};

}  // namespace nusselt::embree
