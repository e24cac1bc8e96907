#include "backends/beams/ray_origins.hpp"

namespace nusselt::rays {

namespace {

// Rays start this far above their cell, and twice as far inside its edges, so that rounding cannot put them
// behind it or behind a wall beside it. Clearing the padded boxes as well saves a descent of the BVH.
double lift_of(const Cell& cell, const Geometry& geometry, const FloatFrame& frame) {
    const double size = longest_edge(cell.first_half());
    return std::max(least_lift(cell, geometry, frame),
                    std::min(1.5 * frame.padding(), 5e-4 * size * frame.scale()));
}

Beam on_parallelogram(const Cell& cell, double lift, const FloatFrame& frame) {
    const Vec corner = frame.place(cell.corners[0]);
    const Vec u = frame.place(cell.corners[1]) - corner;
    const Vec v = frame.place(cell.corners[3]) - corner;
    const double size = glm::length(glm::cross(u, v));
    const double u_inset = std::min(2 * lift * glm::length(v) / size, 0.1);
    const double v_inset = std::min(2 * lift * glm::length(u) / size, 0.1);
    const Vec normal = cell.normal();
    return {.corner = corner + u_inset * u + v_inset * v + lift * normal,
            .edge_u = (1 - 2 * u_inset) * u,
            .edge_v = (1 - 2 * v_inset) * v,
            .normal = normal};
}

Beam on_triangle(TrianglePoints p, const Vec& normal, double lift, const FloatFrame& frame) {
    for (Vec& point : p) point = frame.place(point);
    const Vec sides(glm::distance(p[1], p[2]), glm::distance(p[2], p[0]), glm::distance(p[0], p[1]));
    const double perimeter = sides.x + sides.y + sides.z;
    const Vec incentre = (sides.x * p[0] + sides.y * p[1] + sides.z * p[2]) / perimeter;
    const double shrink = std::min(lift * perimeter / glm::length(area_vector(p)), 0.2);
    for (Vec& point : p) point = glm::mix(point, incentre, shrink);
    return {.corner = p[0] + lift * normal,
            .edge_u = p[1] - p[0],
            .edge_v = p[2] - p[1],
            .normal = normal,
            .is_triangle = 1};
}

bool is_split(const Cell& cell, const Geometry& geometry) {
    const auto& [a, b, c, d] = cell.corners;
    return !cell.is_triangle() && glm::length(a - b + c - d) > geometry.tolerance.at(cell.first_half());
}

}  // namespace

double least_lift(const Cell& cell, const Geometry& geometry, const FloatFrame& frame) {
    double lift = lift_share * geometry.tolerance.at(longest_edge(cell.first_half())) * frame.scale();
    for (const Vec& corner : cell.corners) lift = std::max(lift, FloatFrame::blur_at(frame.place(corner)));
    return lift;
}

Beam ray_origin_of(const Site& sensor, const FloatFrame& frame) {
    const Vec eye = frame.place(sensor.eye);
    return {.corner = eye + FloatFrame::blur_at(eye) * sensor.normal, .normal = sensor.normal};
}

std::array<RayOrigins, 2> ray_origins_of(const Cell& cell, const Geometry& geometry, const FloatFrame& frame,
                                         bool is_careful) {
    const double lift = is_careful ? least_lift(cell, geometry, frame) : lift_of(cell, geometry, frame);
    if (cell.is_triangle()) return {{{on_triangle(cell.first_half(), cell.normal(), lift, frame), 1}, {}}};
    if (!is_split(cell, geometry)) return {{{on_parallelogram(cell, lift, frame), 1}, {}}};
    const double first = glm::length(area_vector(cell.first_half())) / cell.area();
    return {{{on_triangle(cell.first_half(), cell.normal(), lift, frame), first},
             {on_triangle(cell.second_half(), cell.normal(), lift, frame), 1 - first}}};
}

}  // namespace nusselt::rays
