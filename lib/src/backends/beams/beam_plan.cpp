#include "backends/beams/beam_plan.hpp"

#include "backends/beams/ray_origins.hpp"
#include "base/parallel.hpp"
#include "job/sampling/division.hpp"
#include "job/sampling/weights.hpp"

#include <numbers>
#include <utility>

namespace nusselt::rays {

namespace {

// A surface of many cells is divided in chunks of at least this many rays, to keep them coherent.
constexpr std::size_t rays_per_chunk = 256;
// For a tolerance, the chance of missing a small part counts for more.
constexpr std::size_t rays_per_careful_chunk = tile_rays;
// More points than this outrun the bits of a float.
constexpr std::size_t max_cell_rays = std::size_t{1} << 30U;
constexpr std::size_t patches_per_thread = 512;

// What rays are spread evenly over: some patches of a row or, with none, a sensor.
struct Emitter {
    std::size_t row;
    std::span<const std::uint32_t> patches;
    std::size_t rays;
};

// The beams of some consecutive emitters, as yet with no weights.
class PlanPart {
public:
    explicit PlanPart(const Task& task) : task_(&task) {}

    void add(const Emitter& emitter) {
        const Job& job = task_->job;
        row_ = emitter.row;
        if (emitter.patches.empty()) {
            add_footprint(ray_origin_of(job.receivers().sensor(task_->whole_index(row_)), job.frame()), 0);
            return add_beam(1, 1, emitter.rays);
        }
        const auto cells = job.geometry().cells_of(emitter.patches[0]);
        if (emitter.patches.size() == 1 && cells.size() == 1) return add_cell(cells[0], emitter.rays);

        const std::size_t chunks =
            std::max<std::size_t>(emitter.rays / (is_careful() ? rays_per_careful_chunk : rays_per_chunk), 1);
        const auto rays_of = [&](std::size_t n) {
            return emitter.rays / chunks * n + std::min(n, emitter.rays % chunks);
        };
        std::size_t chunks_given = 0;
        divide_surface(job.geometry(), emitter.patches, chunks,
                       [&](std::span<const Piece> part, std::size_t count) {
                           const std::size_t share = rays_of(chunks_given + count) - rays_of(chunks_given);
                           chunks_given += count;
                           part.size() == 1 ? add_cell(*part[0].quad, share) : add_cells(part, share);
                       });
    }

    std::vector<PlannedBeam> beams;  // For now, the stream of each is its row.
    std::vector<double> area_per_ray;
    std::vector<Footprint> footprints;

private:
    [[nodiscard]] bool is_careful() const { return task_->job.options().tolerance.has_value(); }

    [[nodiscard]] std::array<RayOrigins, 2> origins_of(const Cell& cell) const {
        return ray_origins_of(cell, task_->job.geometry(), task_->job.frame(), is_careful());
    }

    void add_cell(const Quad& quad, std::size_t rays) {
        const Cell cell(task_->job.geometry().mesh, quad);
        const auto [first, second] = origins_of(cell);
        add_footprint(first.beam, 0);
        if (second.share <= 0) return add_beam(1, cell.area(), rays);
        const auto first_rays = std::clamp<std::size_t>(
            tile_rays * std::llround(first.share * static_cast<double>(rays) / tile_rays), 1, rays - 1);
        add_beam(1, cell.area() * first.share, first_rays);
        add_footprint(second.beam, 0);
        add_beam(1, cell.area() * second.share, rays - first_rays);
    }

    void add_cells(std::span<const Piece> pieces, std::size_t rays) {
        const std::size_t before = footprints.size();
        const double area = area_of(pieces);
        double share = 0;
        for (const Piece& piece : pieces) {
            for (const RayOrigins& origins : origins_of({task_->job.geometry().mesh, *piece.quad})) {
                if (origins.share <= 0) continue;
                add_footprint(origins.beam, share);
                share += origins.share * piece.area / area;
            }
        }
        add_beam(footprints.size() - before, area, rays);
    }

    void add_footprint(const Beam& on, double share_before) {
        footprints.push_back({on.corner,
                              static_cast<std::uint32_t>(std::min(share_before * 0x1p32, 0x1p32 - 1)),
                              on.edge_u, on.is_triangle, on.edge_v, 0, on.normal});
    }

    // It takes the latest footprints.
    void add_beam(std::size_t footprint_count, double area, std::size_t rays) {
        const std::size_t passes = std::max<std::size_t>(divide_up(rays, max_cell_rays), 1);
        const std::size_t each = divide_up(rays / passes, tile_rays) * tile_rays;
        for (std::size_t pass = 0; pass < passes; ++pass) {
            beams.push_back({0, row_, to_index(each), 0, to_index(footprints.size() - footprint_count),
                             to_index(footprint_count)});
            area_per_ray.push_back(area / static_cast<double>(passes * each));
        }
    }

    const Task* task_;
    std::size_t row_ = 0;
};

std::vector<PlanPart> plan_parts(const Task& task, std::size_t first_row, std::size_t end_row) {
    std::vector<Emitter> emitters;
    std::vector<std::size_t> starts{0};
    std::size_t load = 0;
    for (std::size_t row = first_row; row < end_row; ++row) {
        const auto add = [&](std::span<const std::uint32_t> patches, std::size_t views) {
            if (load >= patches_per_thread) {
                starts.push_back(emitters.size());
                load = 0;
            }
            emitters.push_back({row, patches, views * task.effort.directions_per_view()});
            load += std::max<std::size_t>(patches.size(), 1);
        };
        const RowPlan plan = task.row_plan(row);
        if (plan.views > 0) plan.receivers.are_sensors() ? add({}, plan.views) : plan.for_each_surface(add);
    }
    starts.push_back(emitters.size());
    std::vector<PlanPart> parts(starts.size() - 1, PlanPart(task));
    for_each_chunk(parts.size(), 1, [&](const Chunk& chunk) {
        const std::size_t part = chunk.number;
        for (std::size_t i = starts[part]; i < starts[part + 1]; ++i) parts[part].add(emitters[i]);
    });
    return parts;
}

}  // namespace

BeamPlan::BeamPlan(const Task& task, std::size_t first, std::size_t end) : first_row(first) {
    if (task.passes.empty() || !task.passes[first].plan) {
        plan_rows(task, end);
    } else {
        join_passes(task.passes.subspan(first, end - first));
    }
    footprints = *footprint_storage_;
}

// The passes of a row share its footprints, which can be far more than the beams of a pass.
void BeamPlan::join_passes(std::span<const Pass> passes) {
    const bool is_one_row = passes.front().plan == passes.back().plan;
    std::vector<Footprint> joined;
    const BeamPlan* last_joined = nullptr;
    std::size_t first_footprint = 0;
    for (const Pass& pass : passes) {
        if (!is_one_row && std::exchange(last_joined, pass.plan.get()) != pass.plan.get()) {
            first_footprint = joined.size();
            joined.insert(joined.end(), pass.plan->footprints.begin(), pass.plan->footprints.end());
        }
        row_starts.push_back(to_index(beams.size()));
        const std::uint64_t salt = RowRandom(pass.number, pass.row).bits();
        for (PlannedBeam beam : pass.plan->beams) {
            beam.first_tile = tile_count();
            beam.stream ^= salt;
            beam.first_footprint += to_index(first_footprint);
            beams.push_back(beam);
        }
    }
    row_starts.push_back(to_index(beams.size()));
    footprint_storage_ = is_one_row ? passes[0].plan->footprint_storage_
                                    : std::make_shared<std::vector<Footprint>>(std::move(joined));
}

double BeamPlan::largest_draw() const {
    double total = 0;
    double largest = 0;
    for (const PlannedBeam& beam : beams) {
        const double all = static_cast<double>(beam.weight) * beam.rays;
        total += all;
        largest = std::max(largest, beam.footprint_count > 1 ? all : beam.weight);
    }
    return total > 0 ? largest / total : 0;
}

void BeamPlan::plan_rows(const Task& task, std::size_t end) {
    const std::size_t first = first_row;
    const std::vector<PlanPart> parts = plan_parts(task, first, end);
    std::size_t beam_count = 0;
    std::size_t footprint_count = 0;
    for (const PlanPart& part : parts) {
        beam_count += part.beams.size();
        footprint_count += part.footprints.size();
    }
    std::vector<double> area_per_ray;
    area_per_ray.reserve(beam_count);
    beams.reserve(beam_count);
    const auto all_footprints = std::make_shared<std::vector<Footprint>>();
    footprint_storage_ = all_footprints;
    all_footprints->reserve(footprint_count);
    for (const PlanPart& part : parts) {
        for (PlannedBeam beam : part.beams) {
            const std::size_t row = beam.stream;
            row_starts.resize(row - first + 1, to_index(beams.size()));
            beam.first_tile = tile_count();
            beam.stream = (std::uint64_t{task.whole_index(row)} << 32U) + (beams.size() - row_starts.back());
            beam.first_footprint += to_index(all_footprints->size());
            beams.push_back(beam);
        }
        area_per_ray.insert(area_per_ray.end(), part.area_per_ray.begin(), part.area_per_ray.end());
        all_footprints->insert(all_footprints->end(), part.footprints.begin(), part.footprints.end());
    }
    row_starts.resize(end - first + 1, to_index(beams.size()));

    for (std::size_t row = 0; row < end - first; ++row) {
        const auto own =
            std::span(area_per_ray).subspan(row_starts[row], row_starts[row + 1] - row_starts[row]);
        PlannedBeam* beam = beams.data() + row_starts[row];
        if (own.size() == 1) beam->weight = unit_weight;
        if (own.size() <= 1) continue;
        for (const std::uint32_t weight : apportion(own)) beam++->weight = std::max(weight, 1U);
    }
}

std::vector<Beam> BeamPlan::make_beams(std::uint64_t seed, std::size_t max_rays) const {
    std::vector<Beam> made;
    for (const PlannedBeam& planned : beams) {
        RowRandom random(seed, planned.stream);
        const std::array bits{random.bits(), random.bits(), random.bits()};
        const auto own = footprints.subspan(planned.first_footprint, planned.footprint_count);
        const Footprint& on = *(std::partition_point(own.begin(), own.end(),
                                                     [&](const Footprint& footprint) {
                                                         return footprint.share_before <= to_index(bits[0]);
                                                     }) -
                                1);
        const double turn = static_cast<double>(bits[0] >> 40U) * 0x1p-24;
        Beam band{.corner = on.corner,
                  .cell_rays = planned.rays,
                  .edge_u = on.edge_u,
                  .edge_v = on.edge_v,
                  .normal = on.normal,
                  .is_triangle = on.is_triangle,
                  .tangent = tangent_of(on.normal, 2 * std::numbers::pi * turn),
                  .weight = planned.weight,
                  .scramble = {to_index(bits[1]), to_index(bits[1] >> 32U), to_index(bits[2]),
                               to_index(bits[2] >> 32U)}};
        for (; band.first_ray < band.cell_rays; band.first_ray = band.end_ray) {
            band.end_ray = to_index(std::min<std::size_t>(band.first_ray + max_rays, band.cell_rays));
            made.push_back(band);
        }
    }
    return made;
}

}  // namespace nusselt::rays
