#include "backends/contour/contour_backend.hpp"

#include "backends/contour/device_pairs.hpp"
#include "backends/contour/pairs.hpp"
#include "backends/contour/row_sum.hpp"
#include "base/stopwatch.hpp"
#include "job/pace.hpp"

namespace nusselt::contour {

namespace {

// For each pair in flight: its outcome, and its place in a row.
constexpr std::size_t bytes_per_pair = 64;
constexpr std::size_t default_budget = 128 * mebibyte;
constexpr std::size_t max_sources_in_launch = 65535;
constexpr int max_rounds = 4;

class ContourRun {
public:
    ContourRun(const Job& job, std::size_t budget, const ocl::Queue* queue, const cl::Program& program)
        : job_(job),
          facets_(job),
          tolerance_(*job.options().tolerance),
          width_(std::max<std::size_t>(facets_.targets.size(), 1)),
          max_sources_(std::clamp<std::size_t>(
              budget / job.batch_divisor() /
                  (bytes_per_pair * std::max<std::size_t>(width_, job.columns().count)),
              1, std::clamp<std::size_t>(facets_.sources.size(), 1, max_sources_in_launch))),
          outcomes_(max_sources_ * width_) {
        if (queue != nullptr && !facets_.targets.empty())
            ocl::guarded([&] { device_.emplace(*queue, program, facets_, max_sources_); });
    }

    void run(const RowSink& sink, StepTimes& times) {
        job_.announce(0);
        const std::vector<std::size_t>& starts = facets_.source_starts;
        for (std::size_t first = 0, end = 1; first < job_.row_count(); first = end++) {
            while (end < job_.row_count() && end - first < max_sources_ &&
                   starts[end + 1] - starts[first] <= sources_at_once())
                ++end;
            while (sums_.size() < end - first) sums_.emplace_back(job_.columns());
            const auto sums = std::span(sums_).first(end - first);
            std::vector<Row> rows = compute(first, sums, tolerance_, times);
            for (std::size_t i = 0; i < rows.size(); ++i) {
                tighten(first + i, sums[i], rows[i], times);
                rows[i].index = first + i;
                sink(rows[i]);
            }
        }
        job_.announce(1);
    }

private:
    [[nodiscard]] std::size_t sources_at_once() const {
        return std::clamp<std::size_t>(pace_.work() / width_, 1, max_sources_);
    }

    // A row of many pairs can add their errors up to more than the tolerance. It is done again with less.
    void tighten(std::size_t number, RowSum& sum, Row& row, StepTimes& times) {
        double tolerance = tolerance_;
        const auto redo_with = [&](double share) {
            tolerance *= share;

            row = compute(number, {&sum, 1}, tolerance, times)[0];
        };
        // So small a leak is more often a sliver of light between the samples than a crack.
        if (row.escaped > 0.1 * tolerance_ && row.escaped < 10 * tolerance_) redo_with(0.03);
        for (int round = 1; round < max_rounds && row.error > tolerance_; ++round) {
            const double before = row.error;
            redo_with(std::max(0.6 * tolerance_ / before, 0.1));
            if (row.error > 0.9 * before) return;
        }
    }

    std::vector<Row> compute(std::size_t first_row, std::span<RowSum> sums, double tolerance,
                             StepTimes& times) {
        const auto starts = std::span(facets_.source_starts).subspan(first_row, sums.size() + 1);
#pragma omp parallel for if (sums.size() > 1)
        for (RowSum& sum : sums) sum.clear();
        for (std::size_t first = starts.front(), end = 0; first < starts.back(); first = end) {
            end = std::min(first + sources_at_once(), starts.back());
            integrate(std::span(facets_.sources).subspan(first, end - first), tolerance, times);
#pragma omp parallel for schedule(dynamic) if (sums.size() > 1)
            for (std::size_t row = 0; row < sums.size(); ++row) {
                for (std::size_t source = std::max(starts[row], first);
                     source < std::min(starts[row + 1], end); ++source)
                    sums[row].add(facets_.sources[source], facets_.targets,
                                  std::span(outcomes_).subspan((source - first) * width_, width_));
            }
            job_.announce(static_cast<double>(starts.front()) / static_cast<double>(facets_.sources.size()));
        }
        std::vector<Row> rows(sums.size());
#pragma omp parallel for schedule(dynamic) if (sums.size() > 1)
        for (std::size_t row = 0; row < sums.size(); ++row) rows[row] = sums[row].finish();
        return rows;
    }

    void integrate(std::span<const Facet> sources, double tolerance, StepTimes& times) {
        Stopwatch watch;
        const auto outcomes = std::span(outcomes_).first(sources.size() * facets_.targets.size());
        if (device_) {
            device_->integrate(sources, tolerance, outcomes);
        } else {
            std::fill(outcomes.begin(), outcomes.end(), Outcome{0, -1, 0, 0});
        }
        const double on_device = watch.lap();
        finish_pairs(facets_, sources, tolerance, outcomes);
        const double on_host = watch.lap();
        if (device_) times["pairs_on_device"] += on_device;
        times["pairs_on_host"] += on_host;
        pace_.note(outcomes.size(), on_device + on_host);
    }

    const Job& job_;
    Facets facets_;
    double tolerance_;
    std::size_t width_;
    std::size_t max_sources_;
    std::vector<Outcome> outcomes_;
    std::vector<RowSum> sums_;
    std::optional<DevicePairs> device_;
    Pace pace_{0.2, 4096, 1};
};

class ContourEngine final : public Backend {
public:
    ContourEngine(const EngineOptions& options, const std::optional<cl::Device>& device)
        : budget_(options.memory_budget.value_or(default_budget)) {
        if (!device) return;
        device_name_ = ocl::name_of(*device);
        program_ = DevicePairs::build(queue_.emplace(*device));
    }

    void describe(Report& report) const override {
        report.engine = "contour";
        report.reduce = queue_ ? "opencl" : "openmp";
        report.device = device_name_;
    }
    [[nodiscard]] double crowding() const override { return ray_crowding; }
    [[nodiscard]] int resolution_for(const Job& /*job*/) const override { return 0; }

    void run(const Job& job, const RowSink& sink, Report& report) override {
        Stopwatch watch;
        ContourRun run(job, budget_, queue_ ? &*queue_ : nullptr, program_);
        report.seconds["setup"] += watch.lap();
        run.run(sink, report.seconds);
    }

private:
    std::size_t budget_;
    std::string device_name_ = "the CPU";
    std::optional<ocl::Queue> queue_;
    cl::Program program_;
};

}  // namespace

std::unique_ptr<Backend> make_host_engine(const EngineOptions& options) {
    return std::make_unique<ContourEngine>(options, std::nullopt);
}

std::unique_ptr<Backend> make_device_engine(const EngineOptions& options, bool needs_gpu) {
    return ocl::guarded([&] {
        return std::make_unique<ContourEngine>(options, ocl::choose_device(options.device, needs_gpu));
    });
}

}  // namespace nusselt::contour
