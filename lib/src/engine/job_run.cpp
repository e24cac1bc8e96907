#include "engine/job_run.hpp"

#include "base/option_names.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "engine/checkpoint.hpp"
#include "engine/job_identity.hpp"
#include "engine/leak_watch.hpp"
#include "engine/matrix_size.hpp"
#include "engine/recovery.hpp"
#include "scene/surfaces.hpp"

#include <fmt/core.h>

namespace nusselt {

namespace {

class JobRun final : public Resumable {
public:
    JobRun(Job& job, EngineChoice& engines, SparseMatrix* matrix, const RowSink& sink, Report& report)
        : job_(job),
          engines_(engines),
          matrix_(matrix),
          sink_(sink),
          report_(report),
          all_(job.options().rows),
          row_count_(job.row_count()),
          leaks_(job) {
        if (!job.options().checkpoint.empty())
            checkpoint_.emplace(job.options().checkpoint, identity_of(job, engines.asked_for()),
                                job.columns().count);
    }

    void run() {
        const std::vector<std::string> faults = run_with_recovery(*this);
        for (const auto& more : {leaks_.warnings(), resume_warnings_})
            report_.warnings.insert(report_.warnings.end(), more.begin(), more.end());

        report_.fallbacks.insert(report_.fallbacks.end(), faults.begin(), faults.end());
        job_.select(all_);
        if (job_.options().tolerance) return describe_errors();
        report_.views = job_.view_count();
        report_.resolution = backend_->resolution_for(job_);
    }

private:
    std::string take_path() override {
        Stopwatch watch;
        report_.warnings = job_.scene().warnings;
        report_.fallbacks.clear();
        backend_ = &engines_.choose(
            job_, report_, checkpoint_ ? engine_named(checkpoint_->engine()) : EngineKind::automatic);

        report_.seconds["start"] += watch.lap();
        return path_name(report_);
    }

    void go_on(std::size_t batch_divisor) override {
        Stopwatch watch;
        engines_.test_chosen(job_.sky() != nullptr ? SelfTest::sky : SelfTest::surfaces, batch_divisor);
        report_.seconds["self_test"] += watch.lap();
        job_.spread_views(backend_->crowding());
        job_.divide_batches(batch_divisor);
        if (!has_begun_) begin();
        report_.seconds["plan"] += watch.lap();

        const std::size_t first = rows_done_;
        job_.select({first < row_count_ ? all_.first + first * all_.step : all_.end, all_.end, all_.step});
        job_.on_progress([this, first](double share) { outside_the_path([&] { announce(first, share); }); });
        if (checkpoint_) checkpoint_->set_path(report_.engine, path_name(report_));
        if (first == row_count_) return job_.announce(1);
        const auto take = [this](const Row& row) {
            outside_the_path([&] {
                if (checkpoint_) checkpoint_->add(row);
                pass_on(row);
            });
        };
        backend_->run(job_, take, report_);
    }

    void drop_path(bool for_good) override { engines_.drop_chosen(for_good); }
    [[nodiscard]] std::size_t rows_done() const override { return rows_done_; }

    void begin() {
        if (matrix_ != nullptr) {
            job_.select(all_);
            matrix_->column_count = job_.columns().count;
            reserve_matrix(job_, *backend_, *matrix_);
        }
        has_begun_ = true;
        if (!checkpoint_) return;
        outside_the_path([&] { checkpoint_->replay(row_count_, [&](const Row& row) { pass_on(row); }); });
        report_.resumed_rows = rows_done_;
        if (rows_done_ == 0 || rows_done_ == row_count_ || checkpoint_->path() == path_name(report_)) return;
        resume_warnings_.push_back(fmt::format(
            "{} of the checkpoint came from {}, so the last digits may differ from an unbroken run's",
            counted(rows_done_, "row"), checkpoint_->path()));
    }

    void describe_errors() {
        report_.error_estimate = worst_error_;
        if (rough_rows_.empty()) return;
        const std::vector<Surface> surfaces = describe_surfaces(job_.scene(), job_.options().by);
        const auto name = [&](std::size_t i) {
            const std::size_t index = job_.whole_index(rough_rows_[i]);
            return job_.receivers().are_sensors() ? sensor_name(index) : surfaces[index].name;
        };
        report_.warnings.push_back(fmt::format("{} did not reach the tolerance, and may be off by {:.1e}: {}",
                                               counted(rough_rows_.size(), "row"), worst_error_,
                                               list_some(rough_rows_.size(), name)));
    }

    void pass_on(Row row) {
        row.index = all_.first + rows_done_++ * all_.step;
        leaks_.add(row);
        worst_error_ = std::max(worst_error_, row.error);
        if (row.error > job_.options().tolerance.value_or(1)) rough_rows_.push_back(rows_done_ - 1);
        if (matrix_ != nullptr) {
            matrix_->columns.insert(matrix_->columns.end(), row.columns.begin(), row.columns.end());
            matrix_->values.insert(matrix_->values.end(), row.factors.begin(), row.factors.end());
            matrix_->row_starts.push_back(matrix_->values.size());
        }
        sink_(row);
    }

    // `share` is of the rows from `first` on. Work that is done again does not turn the progress back.
    void announce(std::size_t first, double share) {
        if (checkpoint_)
            share < 1 && !job_.options().stop.stop_requested() ? checkpoint_->save_if_due()
                                                               : checkpoint_->save();
        const double before =
            static_cast<double>(first) / static_cast<double>(std::max<std::size_t>(row_count_, 1));
        progress_ = share < 1 ? std::max(progress_, before + (1 - before) * share) : 1;
        if (job_.options().progress) job_.options().progress(progress_);
    }

    Job& job_;
    EngineChoice& engines_;
    SparseMatrix* matrix_;
    const RowSink& sink_;
    Report& report_;
    RowRange all_;
    std::size_t row_count_;
    LeakWatch leaks_;
    std::optional<io::Checkpoint> checkpoint_;

    Backend* backend_ = nullptr;

    std::vector<std::string> resume_warnings_;
    bool has_begun_ = false;
    std::size_t rows_done_ = 0;
    double progress_ = 0;
    double worst_error_ = 0;
    std::vector<std::size_t> rough_rows_;
};

}  // namespace

void run_job(Job& job, EngineChoice& engines, SparseMatrix* matrix, const RowSink& sink, Report& report) {
    JobRun(job, engines, matrix, sink, report).run();
}

}  // namespace nusselt
