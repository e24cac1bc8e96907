#pragma once

#include "geometry/convex_polygon.hpp"
#include "job/job.hpp"

namespace nusselt::transport {

/// Cuts polygons of the job's scene where its rows get their reflected light from, until each is about as
/// important as the next. All rows count, selected or not, so that the parts of a shared job agree. The
/// reflectance is that of each patch, and the transmittance as in Shade. If it `thins`, the polygons that
/// matter little get fewer rays.
void refine_for_rows(std::vector<ConvexPolygon>& polygons, const Job& job, std::span<const float> reflectance,
                     std::span<const float> transmittance, bool thins);

}  // namespace nusselt::transport
