#include "pictures/lit/lens.hpp"

namespace nusselt::pictures {

Lens::Sight Lens::look(const Vec& direction) const {
    const Geometry& geometry = shading_.geometry();
    Sight sight;
    for (auto hit = shading_.caster.first_hit(eye(), direction); hit; sight.passed_through = true) {
        if (shown_patch(geometry, hit->triangle, !hit->on_front) != no_patch) {
            sight.spot = spot_at(geometry, *hit, eye() + hit->distance * direction);
            break;
        }
        hit = shading_.caster.next_hit(eye(), direction, *hit);
    }
    return sight;
}

void FacingTally::add(const Geometry& geometry, const Spot& spot, double weight) {
    const Vec normal =
        (spot.back ? -1.0 : 1.0) * area_vector(geometry.mesh.points(geometry.mesh.triangles[spot.triangle]));
    const int axis = largest_axis(normal);
    shares_[2 * axis + (normal[axis] < 0 ? 1 : 0)] += weight;
}

double FacingTally::variety() const {
    double sum = 0;
    for (const double share : shares_) sum += std::sqrt(share);
    return sum;
}

}  // namespace nusselt::pictures
