#include "backends/beams/shade_tracer.hpp"

#include "backends/beams/ray_origins.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "job/pipeline.hpp"

namespace nusselt::rays {

namespace {

constexpr std::size_t max_beams_at_once = 65536;
constexpr std::size_t points_planned_at_once = 16384;

// Each bin has its sum here, that of its target, and one on each side of the bus.
std::size_t affordable_beams(const Sources& sources, std::size_t budget) {
    const std::size_t sums = sources.bin_count() + sources.directions.size() / 256;
    return std::clamp<std::size_t>(budget / (sizeof(Beam) + 4 * sizeof(Insolation) * sums), 1,
                                   max_beams_at_once);
}

// One beam for both halves of a quad. The diagonal is that of the larger, which is drawn in less from the
// edges.
Beam beam_over(const std::array<RayOrigins, 2>& halves) {
    const auto& [first, first_share] = halves[0];
    const auto& [second, second_share] = halves[1];
    if (second_share <= 0 || first_share <= 0) return second_share <= 0 ? first : second;
    const bool is_first_larger = first_share > second_share;
    const glm::vec3 a = is_first_larger ? first.corner : second.corner;
    const glm::vec3 b = first.corner + first.edge_u;
    const glm::vec3 c = is_first_larger ? b + first.edge_v : second.corner + second.edge_u;
    const glm::vec3 d = second.corner + second.edge_u + second.edge_v;
    return {.corner = a,
            .edge_u = b - a,
            .edge_v = c - b,
            .normal = first.normal,
            .is_triangle = 1,
            .tangent = d - c,
            .weight = std::bit_cast<std::uint32_t>(static_cast<float>(second_share))};
}

}  // namespace

struct ShadeBatch {
    struct Owner {
        const Target* target;
        double share;
        bool is_last;  // Of the target's beams.
    };

    std::vector<Beam> beams;
    std::vector<Owner> owners;
    std::size_t work = 0;
};

class ShadeTracer::Stages final : public Pipeline<ShadeBatch> {
public:
    Stages(ShadeTracer& tracer, std::span<const Target> targets, const TargetSink& sink, StepTimes& times)
        : Pipeline({0.1, 256, 32}, times),
          tracer_(tracer),
          unplanned_(targets),
          sink_(sink),
          sum_(tracer.bin_count()) {}

private:
    struct OwnedBeam {
        Beam beam;
        ShadeBatch::Owner owner;
    };

    ShadeBatch plan(std::size_t work) override {
        ShadeBatch batch;
        batch.beams.reserve(std::min(work, tracer_.max_beams_));
        batch.owners.reserve(batch.beams.capacity());
        while (batch.work < std::min(work, tracer_.max_beams_) &&
               (taken_ < waiting_.size() || plan_targets())) {
            batch.beams.push_back(waiting_[taken_].beam);
            batch.owners.push_back(waiting_[taken_++].owner);
            ++batch.work;
        }
        return batch;
    }

    bool plan_targets() {
        std::size_t count = 0;
        for (std::size_t points = 0; points < points_planned_at_once && count < unplanned_.size(); ++count)
            points += unplanned_[count].points;
        const auto add = [&](std::size_t i, std::vector<OwnedBeam>& beams) {
            add_beams(unplanned_[i], beams);
        };
        waiting_ = collect<OwnedBeam>(count, add, 512);
        unplanned_ = unplanned_.subspan(count);
        taken_ = 0;
        return count > 0;
    }

    void add_beams(const Target& target, std::vector<OwnedBeam>& beams) const {
        const Job& job = tracer_.job_;
        if (job.receivers().are_sensors())
            return beams.push_back(
                {ray_origin_of(job.receivers().sensor(target.place), tracer_.frame()), {&target, 1, true}});
        RowRandom random(job.options().seed, target.place);
        Beam beam = beam_over(ray_origins_of(job.cell_of(target), job.geometry(), tracer_.frame()));
        // The points of one direction make a golden lattice.
        const std::uint64_t shift = random.bits();
        beam.cell_rays = job.thinning_of(job.whole_index(target.row)) - 1;
        for (std::uint64_t point = 0; point < target.points; ++point) {
            beam.first_ray = static_cast<std::uint32_t>(random.bits()) & beam.cell_rays;
            beam.scramble.x = to_index(shift + (point << 32U) / target.points);
            beam.scramble.y = to_index((shift >> 32U) + point * 0x9E3779B9U);
            beams.push_back(
                {beam, {&target, 1 / static_cast<double>(target.points), point + 1 == target.points}});
        }
    }

    void start(ShadeBatch& batch) override {
        timed(times()["trace"], [&] { tracer_.start(batch.beams); });
    }

    void finish(ShadeBatch& batch) override {
        bins_.assign(batch.beams.size() * sum_.size(), {});
        timed(times()["trace"], [&] { tracer_.trace(batch.beams, bins_); });
    }

    void deliver(const ShadeBatch& batch) override {
        Stopwatch watch;
        auto bin = bins_.begin();
        for (const auto& [target, share, is_last] : batch.owners) {
            for (Insolation& sum : sum_) sum.add(*bin++, share);
            if (!is_last) continue;
            sink_(*target, sum_);
            std::fill(sum_.begin(), sum_.end(), Insolation{});
        }
        const double seconds = watch.lap();
        times()["rows"] += seconds;
        exclude_from_pace(seconds);
    }

    ShadeTracer& tracer_;
    std::span<const Target> unplanned_;
    const TargetSink& sink_;
    std::vector<OwnedBeam> waiting_;
    std::size_t taken_ = 0;
    std::vector<Insolation> bins_;
    std::vector<Insolation> sum_;
};

ShadeTracer::ShadeTracer(const Task& task, std::size_t budget)
    : job_(task.job),
      max_beams_(
          std::max<std::size_t>(affordable_beams(job_.shade().sources, budget) / task.batch_divisor, 1)) {
    const Sources& sources = job_.shade().sources;
    for (const Sources::Source& source : sources.list) {
        const auto& [first, count, bin, weight] = source;
        const glm::vec3 part = Vec(weight.factor, weight.energy, weight.hours) / static_cast<double>(count);
        for (std::size_t i = first; i < first + count; ++i)
            directions_.push_back({sources.directions[i], bin, part, source.is_sun() ? part.z : 0});
    }
}

void ShadeTracer::run(std::span<const Target> targets, const TargetSink& sink, const Progress& progress,
                      StepTimes& times) {
    double beams = 0;
    for (const Target& target : targets) beams += static_cast<double>(target.points);
    Stages(*this, targets, sink, times).run(beams, progress);
}

}  // namespace nusselt::rays
