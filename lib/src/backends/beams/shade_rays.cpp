#include "backends/beams/shade_rays.hpp"

#include "backends/beams/ray_origins.hpp"
#include "base/random.hpp"
#include "base/stopwatch.hpp"

namespace nusselt::rays {

namespace {

constexpr std::size_t max_beams_at_once = 65536;

// Each bin has its sum here, that of its target, and one on each side of the bus.
std::size_t affordable_beams(const ShadeJob& job, std::size_t budget) {
    const std::size_t sums = job.sources().bin_count() + job.sources().directions.size() / 256;
    return std::clamp<std::size_t>(budget / (sizeof(Beam) + 4 * sizeof(Insolation) * sums), 1,
                                   max_beams_at_once);
}

}  // namespace

ShadeRays::ShadeRays(const ShadeJob& job, std::size_t budget)
    : job_(job),
      frame_(job.geometry()),
      max_beams_(std::max<std::size_t>(affordable_beams(job, budget) / job.job().batch_divisor(), 1)),
      pace_(0.1, 256, 32) {
    for (const auto& [first, count, bin, weight] : job.sources().list) {
        const Vec part = Vec(weight.factor, weight.energy, weight.hours) / static_cast<double>(count);
        for (std::size_t i = first; i < first + count; ++i)
            directions_.push_back({job.sources().directions[i], bin, part});
    }
}

std::size_t ShadeRays::block_size() const {
    return std::min(max_beams_, pace_.work());
}

void ShadeRays::add_beams(const Target& target, std::size_t number) {
    if (job_.job().receivers().are_sensors()) {
        beams_.push_back(ray_origin_of(job_.job().receivers().sensor(target.place), frame_));
        return owners_.push_back({number, 1});
    }
    RowRandom random(job_.job().options().seed, target.place);
    for (auto [beam, share] : ray_origins_of(job_.cell_of(target), job_.geometry(), frame_)) {
        if (share <= 0) continue;
        // The points of one direction make a golden lattice.
        const std::uint64_t shift = random.bits();
        for (std::uint64_t point = 0; point < target.points; ++point) {
            beam.scramble.x = to_index(shift + (point << 32U) / target.points);
            beam.scramble.y = to_index((shift >> 32U) + point * 0x9E3779B9U);
            beams_.push_back(beam);
            owners_.push_back({number, share / static_cast<double>(target.points)});
        }
    }
}

void ShadeRays::trace_some(std::vector<Insolation>& received, Report& report) {
    Stopwatch watch;
    const std::size_t count = std::min(beams_.size(), block_size());
    const std::size_t bins = bin_count();
    bins_.assign(count * bins, {});
    trace(std::span(beams_).first(count), bins_);
    for (std::size_t beam = 0; beam < count; ++beam) {
        for (std::size_t bin = 0; bin < bins; ++bin)
            received[owners_[beam].target * bins + bin].add(bins_[beam * bins + bin], owners_[beam].share);
    }
    beams_.erase(beams_.begin(), beams_.begin() + static_cast<std::ptrdiff_t>(count));
    owners_.erase(owners_.begin(), owners_.begin() + static_cast<std::ptrdiff_t>(count));
    const double seconds = watch.lap();
    // A small remainder says nothing of the pace.
    if (count == block_size()) pace_.note(count, seconds);
    report.seconds["trace"] += seconds;
}

std::vector<Insolation> ShadeRays::find(std::span<const Target> targets,
                                        const std::function<void(double)>& progress, Report& report) {
    beams_.clear();
    owners_.clear();
    std::vector<Insolation> received(targets.size() * bin_count());
    for (std::size_t target = 0; target < targets.size(); ++target) {
        add_beams(targets[target], target);
        while (beams_.size() >= (target + 1 < targets.size() ? block_size() : 1)) {
            trace_some(received, report);
            progress(static_cast<double>(target) / static_cast<double>(targets.size()));
        }
    }
    return received;
}

}  // namespace nusselt::rays
