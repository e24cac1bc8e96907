#include "device/embree/ray_caster.hpp"

#include "device/embree/queries.hpp"
#include "device/embree/scene.hpp"

namespace nusselt::embree {

RayCaster::RayCaster(const Geometry& geometry)
    : frame_(geometry), scene_(TracedScene(device_, geometry.mesh, frame_, false).handle) {}

double RayCaster::clearance(const Vec& point) const {
    return (2 * FloatFrame::blur_at(frame_.place(point)) + frame_.padding()) / frame_.scale();
}

RTCRay RayCaster::make_ray(const Vec& origin, const Vec& direction, double start, double end) const {
    const glm::vec3 from = frame_.place(origin);
    const glm::vec3 along = direction;
    const auto scaled = [&](double length) {
        return static_cast<float>(std::min(length * frame_.scale(), 1e30));
    };
    return {from.x, from.y, from.z, scaled(start), along.x, along.y, along.z, 0, scaled(end), ~0U, 0, 0};
}

bool RayCaster::is_blocked(const Vec& origin, const Vec& direction, double reach) const {
    RTCRay ray = make_ray(origin, direction, 0, reach);
    ask(rtcOccluded1, scene_.get(), ray, false);
    return std::isinf(ray.tfar);
}

std::optional<Hit> RayCaster::first_hit(const Vec& origin, const Vec& direction, double start) const {
    const RTCRayHit query =
        intersect(scene_.get(), make_ray(origin, direction, start, std::numeric_limits<double>::infinity()));
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return Hit{hit.primID, query.ray.tfar / frame_.scale(),
               glm::dot(Vec(hit.Ng_x, hit.Ng_y, hit.Ng_z), direction) < 0};
}

}  // namespace nusselt::embree
