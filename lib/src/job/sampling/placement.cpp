#include "job/sampling/placement.hpp"

#include "job/sampling/division.hpp"

#include <numbers>

namespace nusselt {

namespace {

// A fixed rule errs the same way on every cell of a gear or a column. On a surface of many cells that is not
// flat, random errors that average out do better.
bool is_intricate(const Geometry& geometry, std::span<const std::uint32_t> patches) {
    std::size_t cells = 0;
    double area = 0;
    Vec facing{0};
    for (const std::uint32_t patch : patches) {
        area += geometry.patches[patch].area;
        cells += geometry.cells_of(patch).size();
        for (const Quad& quad : geometry.cells_of(patch)) facing += Cell(geometry.mesh, quad).area_vector();
    }
    return cells >= 64 && glm::length(facing) < 0.999 * area;
}

class Placer {
public:
    Placer(const Geometry& geometry, RowRandom& random, std::vector<Site>& sites, bool by_chance)
        : geometry_(geometry), random_(random), sites_(sites), by_chance_(by_chance) {}

    void place(std::span<const Piece> pieces, std::size_t count) {
        const double area = area_of(pieces);
        if (!by_chance_) {
            if (count > 1) return place_on_cell(cell_of(pieces[0]), count);
            if (pieces.size() == 1) return add(cell_of(pieces[0]), pieces[0].centroid, area);
            if (place_at_centroid(pieces, area)) return;
        }
        scatter(cell_of(draw_by_area(pieces, random_)), count, area);
    }

private:
    [[nodiscard]] Cell cell_of(const Piece& piece) const { return {geometry_.mesh, *piece.quad}; }

    void add(const Cell& cell, const Vec& point, double area) {
        const Vec normal = cell.normal();
        const double lift = lift_share * geometry_.tolerance.at(cell.first_half());
        sites_.push_back({point + lift * normal, normal, area});
    }

    void place_on_cell(const Cell& cell, std::size_t count) {
        const double aspect = glm::distance(cell.at({0, 0.5}), cell.at({1, 0.5})) /
                              glm::distance(cell.at({0.5, 0}), cell.at({0.5, 1}));
        std::vector<SquarePoint> points = square_rule(count, aspect);
        double sum = 0;
        for (SquarePoint& point : points) sum += point.weight *= cell.stretch(point.position);
        for (const SquarePoint& point : points)
            add(cell, cell.at(point.position), cell.area() * point.weight / sum);
    }

    // A golden lattice with a random shift, which has no bias. Its first coordinate sweeps the cell's area
    // from the first corner: over one half and then the other.
    void scatter(const Cell& cell, std::size_t count, double area) {
        const auto n = static_cast<double>(count);
        const double first_share = glm::length(area_vector(cell.first_half())) / cell.area();
        const Vec2 shift{random_.uniform(), random_.uniform()};
        for (std::size_t i = 0; i < count; ++i) {
            const double sweep = (static_cast<double>(i) + shift.x) / n;
            const double outward =
                std::sqrt(glm::fract(static_cast<double>(i) * std::numbers::phi + shift.y));
            const auto& [a, b, c, d] = cell.corners;
            const Vec on_edge = cell.is_triangle() || sweep < first_share
                                    ? glm::mix(b, c, sweep / first_share)
                                    : glm::mix(c, d, (sweep - first_share) / (1 - first_share));
            add(cell, glm::mix(a, on_edge, outward), area / n);
        }
    }

    // A flat part is best seen from its centroid, if that lies on it.
    bool place_at_centroid(std::span<const Piece> pieces, double area) {
        const Cell first = cell_of(pieces[0]);
        const Plane plane(first.corners[0], first.area_vector());
        const double reach = geometry_.tolerance.at(first.first_half());
        Vec centroid{0};
        for (const Piece& piece : pieces) {
            if (std::abs(plane.height_of(piece.centroid)) > reach) return false;
            if (glm::dot(cell_of(piece).normal(), plane.normal()) < 1 - 1e-9) return false;
            centroid += piece.area / area * piece.centroid;
        }
        const auto holder = std::find_if(pieces.begin(), pieces.end(), [&](const Piece& piece) {
            const Cell cell = cell_of(piece);
            return inside_by(cell.first_half(), plane.normal(), centroid) >= -reach ||
                   (!cell.is_triangle() && inside_by(cell.second_half(), plane.normal(), centroid) >= -reach);
        });
        if (holder == pieces.end()) return false;
        // A wall may stand on the very edge between two cells.
        const Cell cell = cell_of(*holder);
        const Vec point = glm::mix(centroid, holder->centroid, 0.01);
        add(cell, point - Plane(holder->centroid, cell.normal()).height_of(point) * cell.normal(), area);
        return true;
    }

    const Geometry& geometry_;
    RowRandom& random_;
    std::vector<Site>& sites_;
    bool by_chance_;
};

}  // namespace

void place_sites(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                 RowRandom& random, std::vector<Site>& sites) {
    Placer placer(geometry, random, sites, is_intricate(geometry, patches));
    divide_surface(geometry, patches, count,
                   [&](std::span<const Piece> part, std::size_t share) { placer.place(part, share); });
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
