#include "backends/beams/beam_plan.hpp"

#include "job/sampling/division.hpp"
#include "job/sampling/weights.hpp"

#include <numbers>

namespace nusselt::rays {

namespace {

// A surface of many cells is divided in chunks of at least this many rays, to keep them coherent.
constexpr std::size_t rays_per_chunk = 256;
// More points than this outrun the bits of a float.
constexpr std::size_t max_cell_rays = std::size_t{1} << 30U;

class Planner {
public:
    Planner(const RowPlan& plan, const FloatFrame& frame)
        : geometry_(plan.receivers.geometry()), frame_(frame), random_(plan.seed, plan.row) {}

    void add_sensor(const Site& site, std::size_t rays) {
        add(ray_origin_of(site, frame_), site.normal, 1, rays);
    }

    void add_surface(std::span<const std::uint32_t> patches, std::size_t rays) {
        const std::size_t chunks = std::max<std::size_t>(rays / rays_per_chunk, 1);
        std::size_t chunks_given = 0;
        divide_surface(geometry_, patches, chunks, [&](std::span<const Piece> part, std::size_t count) {
            const auto rays_of = [&](std::size_t n) {
                return rays / chunks * n + std::min(n, rays % chunks);
            };
            const std::size_t share = rays_of(chunks_given + count) - rays_of(chunks_given);
            chunks_given += count;
            add_cell(Cell(geometry_.mesh, *draw_by_area(part, random_).quad), area_of(part), share);
        });
    }

    std::vector<Beam> finish(std::size_t max_rays) {
        const std::vector<std::uint32_t> weights = apportion(area_per_ray_);
        std::vector<Beam> beams;
        beams.reserve(cells_.size());
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            Beam band = cells_[i];
            band.weight = weights[i];
            for (; band.first_ray < band.cell_rays; band.first_ray = band.end_ray) {
                band.end_ray = to_index(std::min<std::size_t>(band.first_ray + max_rays, band.cell_rays));
                beams.push_back(band);
            }
        }
        return beams;
    }

private:
    void add_cell(const Cell& cell, double area, std::size_t rays) {
        const auto [first, second] = ray_origins_of(cell, geometry_, frame_);
        if (second.share <= 0) return add(first.beam, cell.normal(), area, rays);
        const auto first_rays = std::clamp<std::size_t>(
            tile_rays * std::llround(first.share * static_cast<double>(rays) / tile_rays), 1, rays - 1);
        add(first.beam, cell.normal(), area * first.share, first_rays);
        add(second.beam, cell.normal(), area * second.share, rays - first_rays);
    }

    void add(Beam beam, const Vec& normal, double area, std::size_t rays) {
        const std::size_t passes = std::max<std::size_t>(divide_up(rays, max_cell_rays), 1);
        beam.cell_rays = to_index(divide_up(rays / passes, tile_rays) * tile_rays);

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
                             std::size_t max_rays) {
    if (plan.views == 0) return {};
    Planner planner(plan, frame);
    if (plan.receivers.are_sensors()) {
        planner.add_sensor(plan.receivers.sensor(plan.row), plan.views * rays_per_view);
    } else {
        plan.for_each_surface([&](std::span<const std::uint32_t> patches, std::size_t views) {
            planner.add_surface(patches, views * rays_per_view);
        });
    }
    return planner.finish(max_rays);
}

}  // namespace nusselt::rays
