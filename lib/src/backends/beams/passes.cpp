#include "backends/beams/passes.hpp"

#include "backends/beams/beam_plan.hpp"
#include "backends/beams/float_fitness.hpp"
#include "base/parallel.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace nusselt::rays {

namespace {

constexpr Effort pass_effort{.resolution = 8};
constexpr auto rays_per_view = static_cast<double>(pass_effort.directions_per_view());
// With fewer, Student's t would cost more than longer sequences gain.
constexpr std::size_t min_passes = 32;
constexpr double max_rays_in_row = 0x1p36;
constexpr std::size_t rows_in_group = 512;
constexpr double max_rays_in_group = 2e8;
// A forecast that reaches much further than this is first improved by a round of one part in so many.
constexpr double max_forecast = 40;

struct Moments {
    double sum = 0;
    double squares = 0;
};

struct RowEstimate {
    std::size_t whole_row = 0;
    double rounding = 0;
    double allowed = 0;     // Of the sampling error.
    std::size_t views = 0;  // In each pass.
    std::size_t passes_done = 0;
    std::size_t passes_wanted = 0;
    std::size_t passes_ever = 0;
    std::shared_ptr<const BeamPlan> plan{};
    std::vector<std::uint32_t> slots{};
    std::vector<Moments> moments{};
    double error = 0;
};

class PassRun {
public:
    PassRun(const Task& task, const std::function<void(const Task&, const RowSink&)>& trace)
        : task_(task),
          trace_(trace),
          columns_(task.job.columns()),
          tolerance_(std::max(*task.job.options().tolerance, least_traced_tolerance)),
          confidence_(task.job.confidence(tolerance_)),
          open_row_(columns_.slots().count()) {}

    // A group's rows go through their rounds together, which keeps a GPU busy.
    void run(const RowSink& sink) {
        const double first_rays = 2 * confidence_.rarity() / tolerance_;
        const auto group_size =
            static_cast<std::size_t>(std::clamp(max_rays_in_group / first_rays, 1.0, double{rows_in_group}));
        for (first_row_ = 0; first_row_ < task_.row_count(); first_row_ += rows_.size()) {
            rows_.assign(std::min(group_size, task_.row_count() - first_row_), {});
            parallel_for(
                rows_.size(), [&](std::size_t i) { begin(rows_[i], task_.whole_index(first_row_ + i)); }, 1);
            rays_done_ = 0;
            for (bool is_first = true; trace_round(is_first); is_first = false) {
                parallel_for(
                    rows_.size(), [&](std::size_t i) { judge(rows_[i]); }, 1);
            }
            for (std::size_t i = 0; i < rows_.size(); ++i) emit(rows_[i], first_row_ + i, sink);
        }
    }

private:
    void begin(RowEstimate& row, std::size_t whole_row) const {
        row.whole_row = whole_row;
        if (task_.job.receivers().emitter_count(whole_row) == 0) return;
        row.rounding = rounding_error(task_.job, whole_row);
        // Where the tolerance is out of reach, rays far beyond the rounding would be wasted.
        row.allowed = std::max(tolerance_ - row.rounding, row.rounding);
        restart(row, 1.5 * confidence_.rarity() / row.allowed);
    }

    // Sobol's points are most even in powers of two.
    void restart(RowEstimate& row, double rays) const {
        row.views = std::bit_ceil(
            static_cast<std::size_t>(std::min(rays, max_rays_in_row) / rays_per_view / min_passes) + 1);
        const Pass alone{row.whole_row, row.views, 0};
        row.plan = std::make_shared<BeamPlan>(
            Task{.job = task_.job, .effort = pass_effort, .passes = {&alone, 1}}, 0, 1);
        row.passes_done = 0;
        row.passes_wanted = min_passes;
        row.slots.clear();
        row.moments.clear();
    }

    // Returns whether there was anything to trace. The first round only shows how much there is to do.
    bool trace_round(bool is_first) {
        std::vector<Pass> passes;
        std::vector<RowEstimate*> owners;
        double rays = 0;
        for (RowEstimate& row : rows_) {
            for (std::size_t pass = row.passes_done; pass < row.passes_wanted; ++pass) {
                passes.push_back({row.whole_row, row.views, row.passes_ever++, row.plan});
                owners.push_back(&row);
                rays += static_cast<double>(row.views) * rays_per_view;
            }
        }
        if (passes.empty()) return false;
        const auto progress = [&](double share) {
            const double own =
                is_first ? 0.02 * share : (rays_done_ + share * rays) / (1.2 * (rays_done_ + rays));
            task_.progress((static_cast<double>(first_row_) + own * static_cast<double>(rows_.size())) /
                           static_cast<double>(task_.row_count()));
        };
        trace_({.job = task_.job,
                .effort = pass_effort,
                .batch_divisor = task_.batch_divisor,
                .progress = progress,
                .passes = passes},
               [&](const Row& pass) { add(*owners[pass.index], pass); });
        rays_done_ += rays;
        return true;
    }

    void add_to(std::uint32_t slot, double factor) {
        if (factor == 0) return;
        Moments& moments = open_row_[slot];
        if (moments.sum == 0) new_slots_.push_back(slot);
        moments = {moments.sum + factor, moments.squares + factor * factor};
    }

    // The passes of a row come one after another.
    void add(RowEstimate& row, const Row& pass) {
        if (new_slots_.empty()) {
            for (std::size_t i = 0; i < row.slots.size(); ++i) open_row_[row.slots[i]] = row.moments[i];
            new_slots_ = row.slots;
        }
        for (std::size_t i = 0; i < pass.columns.size(); ++i) add_to(pass.columns[i], pass.factors[i]);
        add_to(columns_.backface_id(), pass.backface);
        add_to(columns_.blocked_id(), pass.blocked);
        add_to(columns_.slots().background(), pass.escaped);
        // The sky view factor must hold too. No row has anything else in this slot.
        if (const Sky* sky = task_.job.sky()) {
            const auto first = std::upper_bound(pass.columns.begin(), pass.columns.end(), sky->ground()) -
                               pass.columns.begin();
            add_to(columns_.slots().invalid(),
                   std::accumulate(pass.factors.begin() + first, pass.factors.end(), 0.0));
        }
        if (++row.passes_done < row.passes_wanted) return;
        std::sort(new_slots_.begin(), new_slots_.end());
        row.slots = std::exchange(new_slots_, {});
        row.moments.clear();
        for (const std::uint32_t slot : row.slots) row.moments.push_back(std::exchange(open_row_[slot], {}));
    }

    void judge(RowEstimate& row) const {
        if (!row.plan) return;
        const auto count = static_cast<double>(row.passes_done);
        const double largest_student = confidence_.student(count - 1);
        const double unseen = confidence_.rarity() * row.plan->largest_draw() / count;
        // The sky view factor counts some entries a second time.
        const double all_entries = task_.job.sky() != nullptr ? 2 : 1;
        double spread = 0;
        for (const auto& [sum, squares] : row.moments) {
            const double deviation =
                std::sqrt(std::max(squares - sum * sum / count, 0.0) / (count - 1) / count);
            if (largest_student * deviation <= spread) continue;
            const Confidence own = task_.job.confidence(std::max(sum / count / all_entries, tolerance_));
            spread = std::max(spread, own.student(count - 1) * deviation);
        }
        row.error = error_bound(spread, unseen);
        const double excess = row.error / row.allowed;
        const double rays = count * static_cast<double>(row.views) * rays_per_view;
        if (excess <= 1 || rays >= max_rays_in_row) {
            row.plan.reset();
        } else if (excess < 2.3 && row.passes_done < 8 * min_passes) {
            // More passes also bring Student's t down.
            row.passes_wanted = static_cast<std::size_t>(count * std::pow(excess, 1.25)) + 2;
        } else {
            // The error falls by a power of 0.5 to 0.75 of the rays in a pass. Too few are made up by more
            // passes, at little loss, but too many are wasted.
            const double growth = std::max(std::pow(spread / row.allowed, 1.5), 2 * unseen / row.allowed);
            restart(row, rays * (growth > 2 * max_forecast ? growth / max_forecast
                                                           : std::max(0.35 * growth, 1.0)));
        }
    }

    void emit(const RowEstimate& estimate, std::size_t index, const RowSink& sink) const {
        std::vector<double> factors;
        for (const Moments& moments : estimate.moments)
            factors.push_back(moments.sum / static_cast<double>(estimate.passes_done));
        Row row = row_of_slots(index, columns_, columns_.slots(), estimate.slots, factors.data());
        row.error = std::min(estimate.error + estimate.rounding, 1.0);
        sink(row);
    }

    const Task& task_;
    const std::function<void(const Task&, const RowSink&)>& trace_;
    Columns columns_;
    double tolerance_;
    Confidence confidence_;

    std::size_t first_row_ = 0;
    std::vector<RowEstimate> rows_;
    double rays_done_ = 0;
    std::vector<Moments> open_row_;  // For every slot; zero between rows.
    std::vector<std::uint32_t> new_slots_;
};

}  // namespace

void trace_to_tolerance(const Task& task, const std::function<void(const Task&, const RowSink&)>& trace,
                        const RowSink& sink) {
    PassRun(task, trace).run(sink);
}

}  // namespace nusselt::rays
