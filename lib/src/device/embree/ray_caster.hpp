#pragma once

#include "device/embree/device.hpp"
#include "geometry/first_hit.hpp"
#include "geometry/float_frame.hpp"

namespace nusselt::embree {

/// Single rays through a geometry, for shadows and cameras. Threads may share it.
class RayCaster {
public:
    explicit RayCaster(const Geometry& geometry);

    /// How far from a surface a ray must start, at this point, to clear it.
    [[nodiscard]] double clearance(const Vec& point) const;

    /// Whether anything lies between the origin and the origin + `reach` times the direction.
    [[nodiscard]] bool is_blocked(const Vec& origin, const Vec& direction, double reach) const;
    /// `direction` has length one. What is nearer than `start` is passed through.
    [[nodiscard]] std::optional<Hit> first_hit(const Vec& origin, const Vec& direction,
                                               double start = 0) const;

    [[nodiscard]] std::optional<Hit> next_hit(const Vec& origin, const Vec& direction,
                                              const Hit& last) const {
        return first_hit(origin, direction, last.distance * (1 + 1e-6) + 1e-9 / frame_.scale());
    }

private:
    [[nodiscard]] RTCRay make_ray(const Vec& origin, const Vec& direction, double start, double end) const;

    Device device_;
    FloatFrame frame_;
    std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace nusselt::embree
