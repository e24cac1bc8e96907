// Embree's queries, alike for versions 3 and 4.
#pragma once

#include "device/embree/device.hpp"

#include <type_traits>

namespace nusselt::embree {

template <typename Query, typename Rays, typename... Mask>
void ask(Query query, RTCScene scene, Rays& rays, bool coherent, Mask... valid) {
#if NUSSELT_EMBREE_MAJOR >= 4
    constexpr bool finds_hits = requires {
        rays.hit;
    };
    std::conditional_t<finds_hits, RTCIntersectArguments, RTCOccludedArguments> how{};
    how.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    how.feature_mask = RTC_FEATURE_FLAG_ALL;
    query(valid..., scene, &rays, &how);
#else
    RTCIntersectContext how;
    rtcInitIntersectContext(&how);
    if (coherent) how.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    query(valid..., scene, &how, &rays);
#endif
}

inline RTCRayHit intersect(RTCScene scene, const RTCRay& ray) {
    RTCRayHit found{ray, {}};
    found.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    ask(rtcIntersect1, scene, found, false);
    return found;
}

/// A ray that is blocked gets a negative `tfar`.
inline void occlude(RTCScene scene, const int* valid, RTCRay8& rays) {
    ask(rtcOccluded8, scene, rays, false, valid);
}

inline void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    ask(rtcOccluded16, scene, rays, false, valid);
}

}  // namespace nusselt::embree
