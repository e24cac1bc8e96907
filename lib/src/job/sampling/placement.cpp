#include "job/sampling/placement.hpp"

#include "job/sampling/division.hpp"

namespace nusselt {

namespace {

// Maps the unit square to a cell, keeping areas in proportion. On any cell but a parallelogram, u sweeps the
// area from the first corner: over one half and then the other.
Vec point_on(const Cell& cell, const Vec2& uv) {
    const auto& [a, b, c, d] = cell.corners;
    if (glm::length(a - b + c - d) < 1e-9 * glm::distance(a, c)) return cell.at(uv);
    const double first_share = glm::length(area_vector(cell.first_half())) / cell.area();
    const Vec on_edge = cell.is_triangle() || uv.x < first_share
                            ? glm::mix(b, c, uv.x / first_share)
                            : glm::mix(c, d, (uv.x - first_share) / (1 - first_share));
    return glm::mix(a, on_edge, std::sqrt(uv.y));
}

}  // namespace

void place_sites(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                 RowRandom& random, std::vector<Site>& sites) {
    divide_surface(geometry, patches, count, [&](std::span<const Piece> part, std::size_t share) {
        const Cell cell(geometry.mesh, *draw_by_area(part, random).quad);
        const Vec normal = cell.normal();
        const Vec lift = lift_share * geometry.tolerance.at(cell.first_half()) * normal;
        const double area = area_of(part) / static_cast<double>(share);
        for (const Vec2& uv : square_rule(share, random))
            sites.push_back({point_on(cell, uv) + lift, normal, area});
    });
}

Site place_sensor(const Geometry& geometry, const Vec& position, const Vec& normal) {
    Vec eye = position;

    const Box around = Box{position, position}.grown(geometry.tolerance.at(geometry.size));
    geometry.search([&](const Box& box) { return box.overlaps(around); },
                    [&](std::uint32_t index) {
                        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
                        const Plane plane(points);
                        const double reach = geometry.tolerance.at(points);
                        if (std::abs(plane.height_of(position)) > reach ||
                            inside_by(points, plane.normal(), position) < -reach)
                            return;
                        // It goes to the side that it looks to; looking along the surface, to the front.
                        const double side = glm::dot(normal, plane.normal()) < -1e-4 ? -1 : 1;
                        // A surface that is in view must be farther off, or a float cannot clip it.
                        const double lift =
                            reach * (lift_share + 50 * glm::length(glm::cross(normal, plane.normal())));
                        eye += side * std::max(0.0, lift - side * plane.height_of(eye)) * plane.normal();
                    });
    return {eye, normal, 1};
}

}  // namespace nusselt
