#include "rays/beam_plan.hpp"

#include "projection/fixed_point.hpp"
#include "sampling/division.hpp"

#include <numbers>

namespace nusselt::rays {

namespace {

// A surface of many cells is divided in lots of at least this many rays, to keep them coherent.
constexpr std::size_t rays_per_lot = 256;
// More points than this outrun the bits of a float.
constexpr std::size_t most_cell_rays = std::size_t{1} << 30U;

class Planner {
public:
    Planner(const RowPlan& plan, const FloatFrame& frame)
        : geometry_(plan.receivers.geometry()), frame_(frame), random_(plan.seed, plan.row) {}

    void add_sensor(const Site& site, std::size_t rays) {
        const Vec eye = frame_.place(site.eye);
        add({.corner = eye + FloatFrame::blur_at(eye) * site.normal}, site.normal, 1, rays);
    }

    void add_surface(std::span<const std::uint32_t> patches, std::size_t rays) {
        const std::size_t lots = std::max<std::size_t>(rays / rays_per_lot, 1);
        std::size_t lots_given = 0;
        divide_surface(geometry_, patches, lots, [&](std::span<const Piece> part, std::size_t count) {
            const auto rays_of = [&](std::size_t n) { return rays / lots * n + std::min(n, rays % lots); };
            const std::size_t share = rays_of(lots_given + count) - rays_of(lots_given);
            lots_given += count;
            add_cell(Cell(geometry_.mesh, *draw_by_area(part, random_).quad), area_of(part), share);
        });
    }

    std::vector<Beam> finish(std::size_t most_rays) {
        const std::vector<std::uint32_t> weights = apportion(area_per_ray_);
        std::vector<Beam> beams;
        beams.reserve(cells_.size());
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            Beam band = cells_[i];
            band.weight = weights[i];
            for (; band.first_ray < band.cell_rays; band.first_ray = band.end_ray) {
                band.end_ray = to_index(std::min<std::size_t>(band.first_ray + most_rays, band.cell_rays));
                beams.push_back(band);
            }
        }
        return beams;
    }

private:
    void add_cell(const Cell& cell, double area, std::size_t rays) {
        const auto& [a, b, c, d] = cell.corners;
        if (cell.is_triangle()) return add_triangle(cell, cell.first_half(), area, rays);
        if (glm::length(a - b + c - d) <= geometry_.tolerance.at(cell.first_half()))
            return add_parallelogram(cell, area, rays);
        const double first = glm::length(area_vector(cell.first_half())) / cell.area();
        const auto first_rays = std::clamp<std::size_t>(
            tile_rays * std::llround(first * static_cast<double>(rays) / tile_rays), 1, rays - 1);
        add_triangle(cell, cell.first_half(), area * first, first_rays);
        add_triangle(cell, cell.second_half(), area * (1 - first), rays - first_rays);
    }

    // Rays start this far above their cell, and twice as far inside its edges, so that rounding cannot put
    // them behind it or behind a wall beside it. Clearing the padded boxes as well saves a descent of the
    // BVH.
    [[nodiscard]] double lift_of(const Cell& cell) const {
        const double size = longest_edge(cell.first_half());
        double lift = std::max(lift_share * geometry_.tolerance.at(size) * frame_.scale(),
                               std::min(1.5 * frame_.padding(), 5e-4 * size * frame_.scale()));
        for (const Vec& corner : cell.corners)
            lift = std::max(lift, FloatFrame::blur_at(frame_.place(corner)));
        return lift;
    }

    void add_parallelogram(const Cell& cell, double area, std::size_t rays) {
        const double lift = lift_of(cell);
        const Vec corner = frame_.place(cell.corners[0]);
        const Vec u = frame_.place(cell.corners[1]) - corner;
        const Vec v = frame_.place(cell.corners[3]) - corner;
        const double size = glm::length(glm::cross(u, v));
        const double u_inset = std::min(2 * lift * glm::length(v) / size, 0.1);
        const double v_inset = std::min(2 * lift * glm::length(u) / size, 0.1);
        const Vec normal = cell.normal();
        add({.corner = corner + u_inset * u + v_inset * v + lift * normal,
             .edge_u = (1 - 2 * u_inset) * u,
             .edge_v = (1 - 2 * v_inset) * v},
            normal, area, rays);
    }

    void add_triangle(const Cell& cell, TrianglePoints p, double area, std::size_t rays) {
        const double lift = lift_of(cell);
        const Vec normal = cell.normal();
        for (Vec& point : p) point = frame_.place(point);
        const Vec sides(glm::distance(p[1], p[2]), glm::distance(p[2], p[0]), glm::distance(p[0], p[1]));
        const double perimeter = sides.x + sides.y + sides.z;
        const Vec incentre = (sides.x * p[0] + sides.y * p[1] + sides.z * p[2]) / perimeter;
        const double shrink = std::min(lift * perimeter / glm::length(area_vector(p)), 0.2);
        for (Vec& point : p) point = glm::mix(point, incentre, shrink);
        add({.corner = p[0] + lift * normal, .edge_u = p[1] - p[0], .edge_v = p[2] - p[1], .is_triangle = 1},
            normal, area, rays);
    }

    void add(Beam beam, const Vec& normal, double area, std::size_t rays) {
        const std::size_t passes = divide_up(rays, most_cell_rays);
        beam.cell_rays = to_index(divide_up(rays / passes, tile_rays) * tile_rays);
        beam.normal = normal;
        for (std::size_t pass = 0; pass < passes; ++pass) {
            beam.tangent = tangent_of(normal, 2 * std::numbers::pi * random_.uniform());
            for (int i = 0; i < 4; ++i) beam.scramble[i] = to_index(random_.bits() >> 32U);
            cells_.push_back(beam);
            area_per_ray_.push_back(area / static_cast<double>(passes * beam.cell_rays));
        }
    }

    const Geometry& geometry_;
    const FloatFrame& frame_;
    RowRandom random_;
    std::vector<Beam> cells_;
    std::vector<double> area_per_ray_;
};

}  // namespace

std::vector<Beam> plan_beams(const RowPlan& plan, const FloatFrame& frame, std::size_t rays_per_view,
                             std::size_t most_rays) {
    if (plan.views == 0) return {};
    Planner planner(plan, frame);
    if (plan.receivers.are_sensors()) {
        planner.add_sensor(plan.receivers.sensor(plan.row), plan.views * rays_per_view);
    } else {
        plan.for_each_surface([&](std::span<const std::uint32_t> patches, std::size_t views) {
            planner.add_surface(patches, views * rays_per_view);
        });
    }
    return planner.finish(most_rays);
}

}  // namespace nusselt::rays
