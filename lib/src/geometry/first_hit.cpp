#include "geometry/first_hit.hpp"

#include "geometry/plane.hpp"

namespace nusselt {

std::optional<Hit> first_hit(const Geometry& geometry, const Vec& origin, const Vec& direction) {
    std::optional<Hit> hit;
    double reach = std::numeric_limits<double>::infinity();
    const Vec inverse = 1.0 / (direction + 1e-300);
    const double margin = 1e-12 * geometry.size;
    const auto is_crossed = [&](const Box& box) {
        const Vec a = (box.low - margin - origin) * inverse;
        const Vec b = (box.high + margin - origin) * inverse;
        const Vec enter = glm::min(a, b);
        const Vec leave = glm::max(a, b);
        return std::max({enter.x, enter.y, enter.z, 0.0}) <= std::min({leave.x, leave.y, leave.z, reach});
    };
    geometry.tree.search(is_crossed, [&](std::uint32_t triangle) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[triangle]);
        const Plane plane(points);
        const double approach = glm::dot(plane.normal(), direction);
        const double distance = -plane.height_of(origin) / approach;
        if (!(distance > 0 && distance < reach)) return;
        if (inside_by(points, plane.normal(), origin + distance * direction) < -margin) return;
        reach = distance;
        hit = {triangle, distance, approach < 0};
    });
    return hit;
}

}  // namespace nusselt
