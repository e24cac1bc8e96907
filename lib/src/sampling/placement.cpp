#include "sampling/placement.hpp"

#include "sampling/square_rule.hpp"

#include <numeric>
#include <tuple>

namespace nusselt {

namespace {

// Whatever is nearer than the tolerance coincides, so half of it passes through nothing.
constexpr double lift_share = 0.5;

struct Piece {
    const Quad* quad;
    Vec centroid;
    double area;
};

double area_of(std::span<const Piece> pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), 0.0,
                           [](double sum, const Piece& piece) { return sum + piece.area; });
}

// Halves the surface until a part has one cell or one site. Sites carry their parts' exact areas.
class Placer {
public:
    Placer(const Geometry& geometry, RowRandom& random, std::vector<Site>& sites)
        : geometry_(geometry), random_(random), sites_(sites) {}

    void place(std::span<Piece> pieces, std::size_t count) {
        if (count == 1) return place_one(pieces);
        if (pieces.size() == 1) return place_on_cell(cell_of(pieces[0]), count);

        Box bounds;
        for (const Piece& piece : pieces) bounds.add(piece.centroid);
        const int axis = largest_axis(bounds.size());
        const auto key = [axis](const Piece& p) {
            return std::tuple(p.centroid[axis], p.centroid[(axis + 1) % 3], p.centroid[(axis + 2) % 3],
                              p.quad);
        };
        std::sort(pieces.begin(), pieces.end(),
                  [&](const Piece& a, const Piece& b) { return key(a) < key(b); });

        const double each = area_of(pieces) / static_cast<double>(count);
        const double wanted = each * std::floor(static_cast<double>(count) / 2);
        std::size_t split = 1;
        double low_area = pieces[0].area;
        while (split + 1 < pieces.size() && low_area + pieces[split].area / 2 < wanted) {
            low_area += pieces[split++].area;
        }
        const auto low_count = std::clamp<std::size_t>(std::llround(low_area / each), 1, count - 1);
        place(pieces.first(split), low_count);
        place(pieces.subspan(split), count - low_count);
    }

private:
    [[nodiscard]] Cell cell_of(const Piece& piece) const { return {geometry_.mesh, *piece.quad}; }

    void add(const Cell& cell, const Vec& point, double area) {
        const Vec normal = cell.normal();
        sites_.push_back(
            {point + lift_share * geometry_.tolerance.at(cell.first_half()) * normal, normal, area});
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

    // A flat part is best seen from its centroid. Any other is drawn by lot, which has no bias.
    void place_one(std::span<const Piece> pieces) {
        const double area = area_of(pieces);
        if (pieces.size() == 1) return add(cell_of(pieces[0]), pieces[0].centroid, area);
        if (place_at_centroid(pieces, area)) return;

        double lot = random_.uniform() * area;
        std::size_t drawn = 0;
        while (drawn + 1 < pieces.size() && lot >= pieces[drawn].area) lot -= pieces[drawn++].area;
        const Cell cell = cell_of(pieces[drawn]);
        const bool second = random_.uniform() * cell.area() < glm::length(area_vector(cell.second_half()));
        const TrianglePoints p = second ? cell.second_half() : cell.first_half();
        const Vec on_edge = glm::mix(p[1], p[2], random_.uniform());
        add(cell, glm::mix(p[0], on_edge, std::sqrt(random_.uniform())), area);
    }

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
        for (const Piece& piece : pieces) {
            const Cell cell = cell_of(piece);
            const bool inside =
                inside_by(cell.first_half(), plane.normal(), centroid) >= -reach ||
                (!cell.is_triangle() && inside_by(cell.second_half(), plane.normal(), centroid) >= -reach);
            if (!inside) continue;
            // A wall may stand on the very edge between two cells.
            const Vec point = glm::mix(centroid, piece.centroid, 0.01);
            add(cell, point - Plane(piece.centroid, cell.normal()).height_of(point) * cell.normal(), area);
            return true;
        }
        return false;
    }

    const Geometry& geometry_;
    RowRandom& random_;
    std::vector<Site>& sites_;
};

}  // namespace

void place_sites(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                 RowRandom& random, std::vector<Site>& sites) {
    std::vector<Piece> pieces;
    for (const std::uint32_t patch : patches) {
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            pieces.push_back({&quad, cell.centroid(), cell.area()});
        }
    }
    Placer(geometry, random, sites).place(pieces, count);
}

Site place_sensor(const Geometry& geometry, const Vec& position, const Vec& normal) {
    Vec eye = position;
    const Box around = Box{position, position}.grown(geometry.tolerance.at(geometry.size));
    geometry.tree.search_box(around, [&](std::uint32_t index) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
        const Plane plane(points);
        const double reach = geometry.tolerance.at(points);
        if (std::abs(plane.height_of(position)) > reach ||
            inside_by(points, plane.normal(), position) < -reach)
            return;
        // It goes to the side that it looks to; looking along the surface, to the front.
        const double side = glm::dot(normal, plane.normal()) < -1e-4 ? -1 : 1;
        // A surface that is in view must be farther off, or a float cannot clip it.
        const double lift = reach * (lift_share + 50 * glm::length(glm::cross(normal, plane.normal())));
        eye += side * std::max(0.0, lift - side * plane.height_of(eye)) * plane.normal();
    });
    return {eye, normal, 1};
}

}  // namespace nusselt
