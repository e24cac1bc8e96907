#include "engine/job_run.hpp"

#include "base/input_file.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "engine/checkpoint.hpp"
#include "engine/forecast.hpp"
#include "engine/job_cost.hpp"
#include "engine/leak_watch.hpp"
#include "engine/noise.hpp"
#include "engine/recovery.hpp"
#include "engine/task_clock.hpp"
#include "option_names.hpp"
#include "scene/surfaces.hpp"

#include <fmt/core.h>

namespace nusselt {

namespace {

// A path is judged once it has worked for this long, and a shorter task is not measured at all.
constexpr double min_timed_seconds = 0.25;
constexpr int max_changes_of_mind = 4;
constexpr double seconds_worth_a_forecast = 3;
constexpr std::size_t rows_gauged_for_noise = 256;

// What is wrong with the rows that a first release saved for this job; empty if nothing is.
std::string fault_of_first_release(const Job& job, EngineKind asked_for, std::string_view engine) {
    if (job.options().tolerance) return "could miss the tolerance";
    if (job.kind() == JobKind::shade) {
        if (!job.shade().transmittance.empty()) return "did not count the hours in sight of the sun";
        const auto is_sunk = [](const Target& target) { return target.ground_share < 1; };
        return std::ranges::any_of(job.targets(), is_sunk) ? "let the ground shine under the terrain" : "";
    }
    const bool was_drawn = engine == name_of(EngineKind::raster);
    if (!job.receivers().are_sensors()) return was_drawn ? "placed its hemicubes with a bias" : "";
    const bool can_do_better =
        !was_drawn && asked_for == EngineKind::automatic && !rays::float_fitness(job).is_sound();
    return can_do_better ? "lost precision for these sensors" : "";
}

class JobRun final : public Resumable {
public:
    JobRun(const Job& job, BackendChooser& chooser, const Destination& destination, Report& report)
        : job_(job),
          chooser_(chooser),
          matrix_(destination.matrix),
          operand_(destination.operand),
          sink_(destination.sink),
          report_(report),
          row_count_(job.row_count()),
          leaks_(job) {
        if (!job.options().checkpoint.empty())
            checkpoint_.emplace(job.options().checkpoint, identity_of(job, chooser.asked_for(job)),
                                job.columns().count,
                                [&job, asked_for = chooser.asked_for(job)](std::string_view engine) {
                                    return fault_of_first_release(job, asked_for, engine);
                                });
    }

    void run() {
        const std::vector<std::string> faults = run_with_recovery(*this);
        if (was_timed_) chooser_.save_speeds();
        for (const auto& more : {leaks_.warnings(), resume_warnings_})
            report_.warnings.insert(report_.warnings.end(), more.begin(), more.end());

        report_.fallbacks.insert(report_.fallbacks.end(), faults.begin(), faults.end());
        report_.error_estimate = worst_error_;
        if (job_.options().tolerance) {
            describe_errors();
        } else if (job_.kind() == JobKind::shade) {
            report_.views = job_.shade().sources.directions.size();
        } else {
            report_.views = Task{job_, effort_}.view_count();
            report_.resolution = effort_.resolution;
        }
        announce(1);
    }

private:
    std::string take_path() override {
        Stopwatch watch;
        report_.warnings = job_.scene().warnings;
        report_.fallbacks.clear();
        backend_ = &chooser_.choose(job_, report_,
                                    option_named<EngineKind>(checkpoint_ ? checkpoint_->engine() : "")
                                        .value_or(EngineKind::automatic));

        report_.seconds["start"] += watch.lap();
        for (const std::string& warning : report_.warnings) warn(warning);
        return path_name(report_);
    }

    void go_on(std::size_t batch_divisor) override {
        Stopwatch watch;
        chooser_.test_chosen(job_.kind(), batch_divisor);
        if (job_.is_specular()) chooser_.test_chosen(JobKind::specular, batch_divisor);
        is_multiplied_there_ =
            operand_ != nullptr && backend_->multiplies() && !checkpoint_ && !job_.options().tolerance;
        if (is_multiplied_there_) {
            chooser_.test_chosen(JobKind::product, batch_divisor);
            matrix_ = nullptr;
        }
        report_.seconds["self_test"] += watch.lap();
        effort_ = backend_->effort_for(job_);
        if (!has_begun_) begin(batch_divisor);
        report_.seconds["plan"] += watch.lap();

        if (checkpoint_) checkpoint_->set_path(report_.engine, path_name(report_));
        if (row_count_ == 0) timed(report_.seconds["setup"], [&] { backend_->load(job_); });
        if (rows_done_ < row_count_) compute_rest(batch_divisor);
    }

    void compute_rest(std::size_t batch_divisor) {
        const std::size_t first = rows_done_;
        Task task{job_, effort_, {.first = first}, batch_divisor};
        task.operand = is_multiplied_there_ ? operand_ : nullptr;
        TaskClock clock(report_.seconds);
        std::optional<double> work;
        double first_share = 0;
        double first_seconds = 0;
        const auto judge = [&](double share) {
            // The first batch also pays for memory, and with some drivers for compiling.
            if (first_share == 0) std::tie(first_share, first_seconds) = std::pair(share, clock.seconds());
            const double seconds = clock.seconds() - first_seconds;
            // Hits that are kept make a product quicker than any tracing.
            if (job_.options().tolerance || seconds < min_timed_seconds || share <= first_share ||
                (is_multiplied_there_ && !operand_->hits_key.empty()))
                return;
            if (!work) work = core_seconds(task);
            was_timed_ = true;
            const auto line =
                chooser_.time_chosen(job_, (share - first_share) * *work, seconds, (1 - share) * *work);
            if (line && changes_of_mind_++ < max_changes_of_mind) throw Outpaced(*line);
        };
        Forecast forecast;
        task.progress = [&](double share) {
            const double done = static_cast<double>(first) +
                                forecast.time_for(share) * static_cast<double>(row_count_ - first);
            clock.exclude([&] {
                outside_the_path([&] { announce(std::min(done / static_cast<double>(row_count_), 0.9999)); });
            });
            judge(share);
        };
        const auto take = [this](const Row& row) {
            outside_the_path([&] {
                if (checkpoint_) checkpoint_->add(row);
                pass_on(row);
            });
        };
        if (job_.options().progress &&
            chooser_.chosen_seconds() * static_cast<double>(task.row_count()) >
                seconds_worth_a_forecast * static_cast<double>(job_.receivers().size())) {
            forecast = timed(report_.seconds["forecast"], [&] {
                return Forecast(task, *backend_, [&](const Row& row) {
                    outside_the_path([&] { warn_if_rough(row, task.whole_index(row.index)); });
                });
            });
        }
        backend_->run(task, take, report_);
        judge(1);
    }

    void drop_path(bool for_good) override { chooser_.drop_chosen(for_good); }
    [[nodiscard]] std::size_t rows_done() const override { return rows_done_; }

    void begin(std::size_t batch_divisor) {
        if (matrix_ != nullptr) {
            matrix_->column_count = job_.columns().count;
            reserve_matrix({job_,
                            effort_,
                            {},
                            batch_divisor,
                            [this](double /*share*/) { outside_the_path([&] { heed_stop(); }); }},
                           *backend_, *matrix_);
        }
        has_begun_ = true;
        if (!checkpoint_) return;
        outside_the_path([&] { checkpoint_->replay(row_count_, [&](const Row& row) { pass_on(row); }); });
        report_.resumed_rows = rows_done_;
        if (!checkpoint_->fault().empty()) {
            resume_warnings_.push_back(fmt::format(
                "the checkpoint's rows from {} on are done again, since the release that saved them {}",
                rows_done_, checkpoint_->fault()));
            outside_the_path([&] { warn(resume_warnings_.back()); });
        }
        if (rows_done_ == 0 || rows_done_ == row_count_ || checkpoint_->path() == path_name(report_)) return;
        resume_warnings_.push_back(fmt::format(
            "{} of the checkpoint came from {}, so the last digits may differ from an unbroken run's",
            counted(rows_done_, "row"), checkpoint_->path()));
    }

    void warn(const std::string& warning) {
        if (job_.options().warn && early_warnings_.insert(warning).second) job_.options().warn(warning);
    }

    [[nodiscard]] std::string name_of_row(std::size_t index) const {
        return job_.receivers().are_sensors() ? sensor_name(index)
                                              : job_.prepared()->names(job_.options().by)[index];
    }

    [[nodiscard]] std::string_view why_rough() const {
        return chooser_.chosen_type().integrates
                   ? "rounding, gaps between faces that count as touching, or too many blockers prevent it"
                   : "rays have single precision";
    }

    void warn_if_rough(const Row& row, std::size_t index) {
        if (row.error <= job_.options().tolerance.value_or(1) ||
            std::exchange(has_warned_of_rough_row_, true))
            return;
        warn(fmt::format("the row {} cannot reach the tolerance, and others may not: {}", name_of_row(index),
                         why_rough()));
    }

    void describe_errors() {
        if (rough_rows_.empty()) return;
        const auto name = [&](std::size_t i) { return name_of_row(job_.whole_index(rough_rows_[i])); };
        report_.warnings.push_back(
            fmt::format("{} did not reach the tolerance, since {}, and may be off by {:.1e}: {}",
                        counted(rough_rows_.size(), "row"), why_rough(), worst_error_,
                        list_some(rough_rows_.size(), name)));
    }

    [[nodiscard]] double error_of(const Row& row) const {
        if (job_.options().tolerance) return row.error;
        if (rows_done_ < next_gauged_row_) return 0;
        const bool is_drawn = chooser_.chosen_type().engine == EngineKind::raster;
        return job_.kind() == JobKind::shade ? estimate_shade_noise(job_, rows_done_ - 1, is_drawn, row)
                                             : estimate_noise(job_, effort_, is_drawn, row);
    }

    void pass_on(Row row) {
        if (job_.kind() == JobKind::shade && row.factors.size() != job_.columns().count)
            io::reject(job_.options().checkpoint, "row {} has {} values, not {}", rows_done_,
                       row.factors.size(), job_.columns().count);
        row.index = job_.whole_index(rows_done_++);
        leaks_.add(row);
        worst_error_ = std::max(worst_error_, error_of(row));
        if (rows_done_ >= next_gauged_row_) next_gauged_row_ += row_count_ / rows_gauged_for_noise + 1;
        if (row.error > job_.options().tolerance.value_or(1)) {
            rough_rows_.push_back(rows_done_ - 1);
            warn_if_rough(row, row.index);
        }
        if (matrix_ != nullptr) {
            matrix_->columns.insert(matrix_->columns.end(), row.columns.begin(), row.columns.end());
            matrix_->values.insert(matrix_->values.end(), row.factors.begin(), row.factors.end());
            matrix_->row_starts.push_back(matrix_->values.size());
        }
        if (operand_ != nullptr && !is_multiplied_there_) {
            y_.resize(operand_->vector_count);
            multiply_row(row.columns, row.factors, *operand_, y_.data());
            for (std::size_t k = 0; operand_->includes_backs && k < y_.size(); ++k)
                y_[k] += row.backface * operand_->x.last(y_.size())[k];
            row.columns = {};
            row.factors = y_;
        }
        sink_(row);
    }

    // Work that is done again does not turn the progress back.
    void announce(double share) {
        if (checkpoint_) share < 1 ? checkpoint_->save_if_due() : checkpoint_->save();
        progress_ = std::max(progress_, share);
        if (job_.options().progress) job_.options().progress(progress_);
        if (share < 1) heed_stop();
    }

    void heed_stop() {
        if (!job_.options().stop.stop_requested()) return;
        if (checkpoint_) checkpoint_->save();
        fail(ErrorCode::cancelled, "stopped on request");
    }

    const Job& job_;
    BackendChooser& chooser_;
    SparseMatrix* matrix_;
    const Operand* operand_;
    const RowSink& sink_;
    Report& report_;
    Effort effort_;
    std::size_t row_count_;
    LeakWatch leaks_;
    std::optional<io::Checkpoint> checkpoint_;

    Backend* backend_ = nullptr;
    bool is_multiplied_there_ = false;
    std::vector<double> y_;
    bool was_timed_ = false;
    int changes_of_mind_ = 0;

    std::vector<std::string> resume_warnings_;
    bool has_begun_ = false;
    std::size_t rows_done_ = 0;
    double progress_ = 0;
    double worst_error_ = 0;
    std::vector<std::size_t> rough_rows_;
    bool has_warned_of_rough_row_ = false;
    std::set<std::string> early_warnings_;
    std::size_t next_gauged_row_ = 0;
};

}  // namespace

void run_job(const Job& job, BackendChooser& chooser, const Destination& destination, Report& report) {
    JobRun(job, chooser, destination, report).run();
}

void multiply_row(std::span<const std::uint32_t> columns, std::span<const double> factors,
                  const Operand& operand, double* y) {
    for (std::size_t k = 0; k < operand.vector_count; ++k) {
        double sum = 0;
        for (std::size_t i = 0; i < columns.size(); ++i)
            sum += factors[i] * operand.x[columns[i] * operand.vector_count + k];
        y[k] = sum;
    }
}

void check_checkpoint(const Job& job, const BackendChooser& chooser) {
    if (job.options().checkpoint.empty()) return;
    const io::Checkpoint trial(job.options().checkpoint, identity_of(job, chooser.asked_for(job)),
                               job.columns().count);
}

}  // namespace nusselt
