// Embree's queries, alike for versions 3 and 4.
#pragma once

#include "device/embree/device.hpp"

#include <type_traits>
#include "geometry/vector.hpp"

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

inline glm::vec3 direction_of(const RTCRay& ray) {
    return {ray.dir_x, ray.dir_y, ray.dir_z};
}

/// Of length one. That of a small triangle would underflow in floats.
inline glm::vec3 normal_of(const RTCHit& hit) {
    return glm::normalize(Vec(hit.Ng_x, hit.Ng_y, hit.Ng_z));
}

/// A ray that is blocked gets a negative `tfar`.
inline void occlude(RTCScene scene, const int* valid, RTCRay8& rays) {
    ask(rtcOccluded8, scene, rays, false, valid);
}

inline void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    ask(rtcOccluded16, scene, rays, false, valid);
}

}  // namespace nusselt::embree
