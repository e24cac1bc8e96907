#include "backends/contour/contour_backend.hpp"

#include "backends/contour/device_pairs.hpp"
#include "backends/contour/facets.hpp"
#include "backends/contour/row_sum.hpp"
#include "base/stopwatch.hpp"
#include "job/pipeline.hpp"
#include "option_names.hpp"

namespace nusselt::contour {

namespace {

// For each pair in flight: its outcome, and its place in a row.
constexpr std::size_t bytes_per_pair = 72;
constexpr std::size_t default_budget = 128 * mebibyte;
constexpr std::size_t max_sources_in_launch = 65535;
constexpr int max_rounds = 4;

// What the batches of one task share.
struct Integrator {
    Integrator(const Task& task, std::size_t budget, const ocl::Queue* queue, const cl::Program& program)
        : columns(task.job.columns()),
          facets(task),
          tolerance(*task.job.options().tolerance),
          confidence(task.job.confidence(tolerance)),
          seed(task.job.options().seed),
          width(std::max<std::size_t>(facets.targets.size(), 1)),
          max_sources(std::clamp<std::size_t>(
              budget / task.batch_divisor / (bytes_per_pair * std::max<std::size_t>(width, columns.count)), 1,
              std::clamp<std::size_t>(facets.sources.size(), 1, max_sources_in_launch))),
          outcomes(max_sources * width) {
        if (queue != nullptr && !facets.targets.empty())
            ocl::guarded([&] { device.emplace(*queue, program, facets, max_sources); });
    }

    void integrate(std::span<const Facet> sources, double pair_tolerance, StepTimes& times) {
        const auto own = std::span(outcomes).first(sources.size() * facets.targets.size());
        const Aim aim(pair_tolerance, confidence, seed);
        if (device) {
            timed(times["pairs_on_device"], [&] { device->integrate(sources, aim, own); });
        } else {
            std::fill(own.begin(), own.end(), Outcome{0, -1, 0, 0, 0});
        }
        timed(times["pairs_on_host"], [&] { finish_pairs(facets, sources, aim, confidence, own); });
    }

    Columns columns;
    Facets facets;
    double tolerance;
    Confidence confidence;
    std::uint64_t seed;
    std::size_t width;
    std::size_t max_sources;
    std::vector<Outcome> outcomes;
    std::optional<DevicePairs> device;
};

// Some whole rows, or a part of one.
struct PairBatch {
    std::size_t first_row = 0;
    std::size_t end_row = 0;
    std::size_t first_source = 0;
    std::size_t end_source = 0;
    std::size_t work = 0;
};

class PairPipeline final : public Pipeline<PairBatch> {
public:
    using Sink = std::function<void(const Row&, const Pace&)>;

    PairPipeline(Integrator& integrator, const RowRange& rows, double tolerance, const Pace& first_pace,
                 Sink sink, StepTimes& times)
        : Pipeline(first_pace, times),
          integrator_(integrator),
          starts_(integrator.facets.source_starts),
          tolerance_(tolerance),
          sink_(std::move(sink)),
          next_row_(rows.first),
          end_row_(rows.end),
          next_source_(starts_[rows.first]) {}

private:
    PairBatch plan(std::size_t work) override {
        if (next_row_ == end_row_) return {};
        const std::size_t end_source =
            next_source_ + std::clamp<std::size_t>(work / integrator_.width, 1, integrator_.max_sources);
        PairBatch batch{next_row_, next_row_ + 1, next_source_};
        while (next_source_ == starts_[next_row_] && batch.end_row < end_row_ &&
               batch.end_row - next_row_ < integrator_.max_sources &&
               starts_[batch.end_row + 1] <= end_source)
            ++batch.end_row;
        next_source_ = batch.end_source = std::min(starts_[batch.end_row], end_source);
        if (next_source_ == starts_[batch.end_row]) next_row_ = batch.end_row;
        batch.work = std::max<std::size_t>((batch.end_source - batch.first_source) * integrator_.width, 1);
        return batch;
    }

    void finish(PairBatch& batch) override {
        const auto sources = std::span(integrator_.facets.sources)
                                 .subspan(batch.first_source, batch.end_source - batch.first_source);
        if (!sources.empty()) integrator_.integrate(sources, tolerance_, times());
    }

    void deliver(const PairBatch& batch) override {
        Stopwatch watch;
        const Facets& facets = integrator_.facets;
        const std::size_t width = integrator_.width;
        const bool is_complete = batch.end_source == starts_[batch.end_row];
        std::vector<Row> rows(batch.end_row - batch.first_row);
        while (sums_.size() < rows.size()) sums_.emplace_back(integrator_.columns);
#pragma omp parallel for schedule(dynamic) if (rows.size() > 1)
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::size_t row = batch.first_row + i;
            if (starts_[row] >= batch.first_source) sums_[i].clear();
            for (std::size_t source = std::max(starts_[row], batch.first_source);
                 source < std::min(starts_[row + 1], batch.end_source); ++source)
                sums_[i].add(
                    facets.sources[source], facets.targets,
                    std::span(integrator_.outcomes).subspan((source - batch.first_source) * width, width));
            if (is_complete) rows[i] = sums_[i].finish();
            rows[i].index = row;
        }
        for (std::size_t i = 0; i < rows.size() && is_complete; ++i) sink_(rows[i], pace());
        exclude_from_pace(watch.lap());
    }

    Integrator& integrator_;
    std::span<const std::size_t> starts_;
    double tolerance_;
    Sink sink_;
    std::size_t next_row_;
    std::size_t end_row_;
    std::size_t next_source_;
    std::vector<RowSum> sums_;
};

// A row of many pairs can add their errors up to more than the tolerance. It is done again with less.
void tighten(Integrator& integrator, Row row, const Pace& pace, const Progress& heed_stop,
             const RowSink& sink, StepTimes& times) {
    std::optional<PairPipeline> again;  // It holds the entries of the row.
    double tolerance = integrator.tolerance;
    const auto redo_with = [&](double share) {
        again
            .emplace(
                integrator, RowRange{row.index, row.index + 1}, tolerance *= share, pace,
                [&](const Row& better, const Pace& /*pace*/) { row = better; }, times)
            .run(1, heed_stop);
    };

    for (int round = 1; round < max_rounds && row.error > integrator.tolerance; ++round) {
        const double before = row.error;
        redo_with(std::max(0.8 * integrator.tolerance / before, 0.1));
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
        program_ = DevicePairs::build(queue_.emplace(*device));
    }

    void describe(Report& report) const override {
        report.engine = "contour";
        report.reduce = name_of(queue_ ? Reduce::opencl : Reduce::openmp);
        report.device = device_name_;
    }
    [[nodiscard]] bool is_on_gpu() const override { return queue_ && ocl::is_gpu(queue_->device); }

    void run(const Task& task, const RowSink& sink, Report& report) override {
        StepTimes& times = report.seconds;
        Integrator integrator = timed(
            times["setup"], [&] { return Integrator(task, budget_, queue_ ? &*queue_ : nullptr, program_); });
        const auto take = [&](const Row& row, const Pace& pace) {
            tighten(
                integrator, row, pace, [&](double /*share*/) { task.progress(0); }, sink, times);
        };
        PairPipeline(integrator, {0, task.row_count()}, integrator.tolerance, {0.2, 4096, 1}, take, times)
            .run(static_cast<double>(
                     std::max<std::size_t>(integrator.facets.sources.size() * integrator.width, 1)),
                 task.progress);
    }

private:
    std::size_t budget_;
    std::string device_name_ = "the CPU";
    std::optional<ocl::Queue> queue_;
    cl::Program program_;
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
