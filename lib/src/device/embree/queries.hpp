// Embree's queries, alike for versions 3 and 4.
#pragma once

#include "device/embree/device.hpp"

#include <type_traits>

namespace nusselt::embree {

template <typename Query, typename Rays, typename... Mask>
void ask(Query query, RTCScene scene, Rays& rays, Mask... valid) {
#if NUSSELT_EMBREE_MAJOR >= 4
    query(valid..., scene, &rays, nullptr);
#else
    RTCIntersectContext how;
    rtcInitIntersectContext(&how);
    query(valid..., scene, &how, &rays);
#endif
}

inline RTCRayHit intersect(RTCScene scene, const RTCRay& ray) {
    RTCRayHit found{ray, {}};
    found.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    ask(rtcIntersect1, scene, found);
    return found;
}

/// A ray that is blocked gets a negative `tfar`.
inline void occlude(RTCScene scene, const int* valid, RTCRay8& rays) {
    ask(rtcOccluded8, scene, rays, valid);
}

inline void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    ask(rtcOccluded16, scene, rays, valid);
}

}  // namespace nusselt::embree
