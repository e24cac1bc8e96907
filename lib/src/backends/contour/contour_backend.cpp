#include "backends/contour/contour_backend.hpp"

#include "backends/contour/integrator.hpp"
#include "base/parallel.hpp"
#include "job/pipeline.hpp"
#include "option_names.hpp"

#include <omp.h>

#include <future>

namespace nusselt::contour {

namespace {

// For each pair in flight: its outcome in this batch and those ahead, and its place in a row.
constexpr std::size_t bytes_per_pair = 192;
constexpr std::size_t default_budget = 384 * mebibyte;
constexpr std::size_t max_sources_in_launch = 65535;
constexpr int max_rounds = 4;
constexpr double batch_seconds = 0.2;
// A launch lasts as long as its slowest pair, however few there are, and a batch has several.
constexpr double batch_seconds_on_gpu = 0.5;

// Some whole rows, or a part of one.
struct PairBatch {
    std::size_t first_row = 0;
    std::size_t end_row = 0;
    std::size_t first_source = 0;
    std::size_t end_source = 0;
    std::size_t work = 0;
};

// The device and the host take turns on a batch. So that neither idles, other threads can work ahead on the
// first rounds of the next ones.
class PairPipeline final : public Pipeline<PairBatch> {
public:
    using Sink = std::function<void(const Row&, const Pace&)>;

    PairPipeline(Integrator& integrator, const RowRange& rows, double tolerance, std::size_t budget,
                 const Pace& first_pace, Sink sink, StepTimes& times, std::size_t threads_ahead)
        : Pipeline(first_pace, times, std::max<std::size_t>(threads_ahead, 1)),
          integrator_(integrator),
          starts_(integrator.facets().source_starts),
          width_(integrator.facets().targets.size()),
          max_sources_(std::clamp<std::size_t>(
              budget / (bytes_per_pair * std::max<std::size_t>(width_, integrator.job().columns().count + 1)),
              1, max_sources_in_launch)),
          tolerance_(tolerance),
          sink_(std::move(sink)),
          threads_ahead_(threads_ahead),
          next_row_(rows.first),
          end_row_(rows.end),
          next_source_(starts_[rows.first]) {}

private:
    struct FirstRound {
        std::vector<Outcome> outcomes;
        StepTimes times;
    };

    PairBatch plan(std::size_t work) override {
        if (next_row_ == end_row_) return {};
        const std::size_t end_source =
            next_source_ + std::clamp<std::size_t>(work / std::max<std::size_t>(width_, 1), 1, max_sources_);
        PairBatch batch{next_row_, next_row_ + 1, next_source_};
        while (next_source_ == starts_[next_row_] && batch.end_row < end_row_ &&
               batch.end_row - next_row_ < max_sources_ && starts_[batch.end_row + 1] <= end_source)
            ++batch.end_row;
        next_source_ = batch.end_source = std::min(starts_[batch.end_row], end_source);
        if (next_source_ == starts_[batch.end_row]) next_row_ = batch.end_row;
        batch.work = std::max<std::size_t>((batch.end_source - batch.first_source) * width_, 1);
        return batch;
    }

    void start(PairBatch& batch) override {
        const std::size_t thread = threads_ahead_ == 0 ? 0 : 1 + batches_started_++ % threads_ahead_;
        auto integrate = [this, batch, thread, outcomes = std::move(spare_outcomes_),
                          threads = omp_get_max_threads()]() mutable {
            omp_set_num_threads(threads);
            // Without other threads, the batch before is delivered by now, and one buffer is enough.
            if (thread == 0) outcomes.swap(outcomes_);
            resize_in_parallel(outcomes, (batch.end_source - batch.first_source) * width_);
            StepTimes times = integrator_.integrate_grid(batch.first_source, tolerance_, outcomes, thread);
            return FirstRound{std::move(outcomes), std::move(times)};
        };
        first_rounds_.push_back(
            std::async(thread == 0 ? std::launch::deferred : std::launch::async, std::move(integrate)));
    }

    void finish(PairBatch& /*batch*/) override {
        FirstRound round = first_rounds_.front().get();
        first_rounds_.pop_front();
        for (const auto& [step, seconds] : round.times) times()[step] += seconds;
        spare_outcomes_ = std::exchange(outcomes_, std::move(round.outcomes));
    }

    // Where a sum is full depends on its row alone, and so no result depends on the batches.
    void add_up(const PairBatch& batch) {
        std::vector<std::size_t> next_sources;
        for (std::size_t row = batch.first_row; row < batch.end_row; ++row)
            next_sources.push_back(std::max(starts_[row], batch.first_source));
        while (sums_.size() < next_sources.size())
            sums_.emplace_back(integrator_.job(), integrator_.facets());
        const auto fill = [&](std::size_t i) {
            const std::size_t row = batch.first_row + i;
            if (next_sources[i] == starts_[row]) sums_[i].clear();
            for (std::size_t& source = next_sources[i];
                 source < std::min(starts_[row + 1], batch.end_source) && !sums_[i].is_full(); ++source)
                sums_[i].add(source,
                             std::span(outcomes_).subspan((source - batch.first_source) * width_, width_));
        };
        for (;;) {
            timed(times()["rows"], [&] { parallel_for(next_sources.size(), fill, 1); });
            const std::vector<RowSum*> full = sums_that(next_sources.size(), &RowSum::is_full);
            if (full.empty()) return;
            integrator_.refine(full, tolerance_);
            for (RowSum* sum : full) sum->settle_all();
        }
    }

    template <typename IsWanted>
    std::vector<RowSum*> sums_that(std::size_t count, const IsWanted& is_wanted) {
        std::vector<RowSum*> wanted;
        for (RowSum& sum : std::span(sums_).first(count)) {
            if (std::invoke(is_wanted, sum)) wanted.push_back(&sum);
        }
        return wanted;
    }

    void deliver(const PairBatch& batch) override {
        add_up(batch);
        if (batch.end_source < starts_[batch.end_row]) return;
        std::vector<Row> rows(batch.end_row - batch.first_row);
        integrator_.refine(sums_that(rows.size(), [](const RowSum& /*sum*/) { return true; }), tolerance_);

        Stopwatch watch;
        parallel_for(
            rows.size(), [&](std::size_t i) { rows[i] = sums_[i].finish(); }, 1);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i].index = batch.first_row + i;
            sink_(rows[i], pace());
        }
        exclude_from_pace(watch.lap());
    }

    Integrator& integrator_;
    std::span<const std::size_t> starts_;
    std::size_t width_;
    std::size_t max_sources_;
    double tolerance_;
    Sink sink_;
    std::size_t threads_ahead_;
    std::size_t batches_started_ = 0;
    std::size_t next_row_;
    std::size_t end_row_;
    std::size_t next_source_;
    std::vector<Outcome> outcomes_;
    std::vector<Outcome> spare_outcomes_;
    std::vector<RowSum> sums_;
    // Last, so that their threads end before the rest is destroyed.
    std::deque<std::future<FirstRound>> first_rounds_;
};

// Quadrature and closure can leave a row above the tolerance. It is then done again with less.
void tighten(Integrator& integrator, Row row, std::size_t budget, const Pace& pace, const Progress& heed_stop,
             const RowSink& sink, StepTimes& times) {
    std::optional<PairPipeline> again;  // It holds the entries of the row.
    const double wanted = *integrator.job().options().tolerance;
    double tolerance = wanted;
    const auto redo_with = [&](double share) {
        again
            .emplace(
                integrator, RowRange{row.index, row.index + 1}, tolerance *= share, budget, pace,
                [&](const Row& better, const Pace& /*pace*/) { row = better; }, times, 0)
            .run(1, heed_stop);
    };

    for (int round = 1; round < max_rounds && row.error > wanted; ++round) {
        const double before = row.error;
        redo_with(std::max(0.8 * wanted / before, 0.1));
        if (row.error > 0.9 * before) break;
    }
    sink(row);
}

class ContourBackend final : public Backend {
public:
    ContourBackend(const EngineOptions& options, const std::optional<cl::Device>& device)
        : budget_(options.memory_budget.value_or(default_budget)) {
        if (!device) return;
        device_name_ = ocl::name_of(*device);
        programs_.emplace(queue_.emplace(*device));
    }

    void describe(Report& report) const override {
        report.engine = "contour";
        report.reduce = name_of(queue_ ? Reduce::opencl : Reduce::openmp);
        report.device = device_name_;
    }
    [[nodiscard]] bool is_on_gpu() const override { return queue_ && ocl::is_gpu(queue_->device); }

    void run(const Task& task, const RowSink& sink, Report& report) override {
        StepTimes& times = report.seconds;
        Integrator integrator =
            timed(times["setup"], [&] { return Integrator(task, programs_ ? &*programs_ : nullptr, times); });
        const std::size_t budget = budget_ / task.batch_divisor;
        const auto take = [&](const Row& row, const Pace& pace) {
            tighten(
                integrator, row, budget, pace, [&](double /*share*/) { task.progress(0); }, sink, times);
        };
        const std::size_t pairs = integrator.facets().sources.size() * integrator.facets().targets.size();
        const Pace pace(is_on_gpu() ? batch_seconds_on_gpu : batch_seconds, 4096, 1);
        const std::size_t threads_ahead = is_on_gpu() ? Integrator::max_threads_ahead : 1;
        PairPipeline(integrator, {0, task.row_count()}, *task.job.options().tolerance, budget, pace, take,
                     times, integrator.has_device() && omp_get_max_threads() > 1 ? threads_ahead : 0)
            .run(static_cast<double>(std::max<std::size_t>(pairs, 1)), task.progress);
    }

private:
    std::size_t budget_;
    std::string device_name_ = "the CPU";
    std::optional<ocl::Queue> queue_;
    std::optional<PairPrograms> programs_;
};

}  // namespace

constexpr BackendType openmp_backend{.id = "contours in OpenMP",
                                     .engine = EngineKind::embree,
                                     .integrates = true,
                                     .start = [](const Startup& startup) -> std::unique_ptr<Backend> {
                                         return std::make_unique<ContourBackend>(startup.options,
                                                                                 std::nullopt);
                                     }};

constexpr BackendType opencl_backend{
    .id = "contours in OpenCL",
    .engine = EngineKind::ray,
    .integrates = true,
    .start = [](const Startup& startup) -> std::unique_ptr<Backend> {
        return ocl::guarded([&] {
            return std::make_unique<ContourBackend>(
                startup.options, ocl::choose_device(startup.options.device, startup.needs_gpu));
        });
    }};

}  // namespace nusselt::contour
