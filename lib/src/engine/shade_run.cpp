#include "engine/shade_run.hpp"

#include "base/option_names.hpp"
#include "base/stopwatch.hpp"
#include "engine/recovery.hpp"

namespace nusselt {

namespace {

class ShadeRun final : public Resumable {
public:
    ShadeRun(Job& job, const ShadeJob& shade, EngineChoice& engines, const InsolationSink& sink,
             Report& report)
        : job_(job),
          shade_(shade),
          engines_(engines),
          sink_(sink),
          report_(report),
          row_(shade.sources().bin_count()) {}

    void run() {
        const std::vector<std::string> faults = run_with_recovery(*this);
        report_.fallbacks.insert(report_.fallbacks.end(), faults.begin(), faults.end());
        report_.views = shade_.sources().directions.size();
        finish_rows_before(job_.row_count());
        job_.announce(1);
    }

private:
    std::string take_path() override {
        Stopwatch watch;
        report_.warnings = job_.scene().warnings;
        report_.fallbacks.clear();
        backend_ = &engines_.choose(shade_, report_);
        report_.seconds["start"] += watch.lap();
        return path_name(report_);
    }

    void go_on(std::size_t batch_divisor) override {
        Stopwatch watch;
        engines_.test_chosen(SelfTest::shade, batch_divisor);
        report_.seconds["self_test"] += watch.lap();
        job_.divide_batches(batch_divisor);
        const std::unique_ptr<ShadeFinder> finder = backend_->find_shade(shade_);
        report_.seconds["setup"] += watch.lap();

        const std::span<const Target> all = shade_.targets();
        while (targets_done_ < all.size()) {
            const auto block =
                all.subspan(targets_done_, std::min(finder->block_size(), all.size() - targets_done_));
            const auto announce = [&](double share) {
                const double done =
                    static_cast<double>(targets_done_) + share * static_cast<double>(block.size());
                progress_ = std::clamp(done / static_cast<double>(all.size()), progress_, 0.9999);
                outside_the_path([&] { job_.announce(progress_); });
            };
            announce(0);
            const std::vector<Insolation> received = finder->find(block, announce, report_);
            watch.lap();
            outside_the_path([&] { add(block, received); });
            report_.seconds["rows"] += watch.lap();
        }
    }

    void drop_path(bool for_good) override { engines_.drop_chosen(for_good); }
    [[nodiscard]] std::size_t rows_done() const override { return rows_done_; }

    void add(std::span<const Target> block, std::span<const Insolation> received) {
        for (std::size_t i = 0; i < block.size(); ++i, ++targets_done_) {
            finish_rows_before(block[i].row);
            for (std::size_t bin = 0; bin < row_.size(); ++bin)
                row_[bin].add(received[i * row_.size() + bin], block[i].share);
        }
    }

    void finish_rows_before(std::size_t end) {
        for (; rows_done_ < end; ++rows_done_) {
            sink_(rows_done_, row_);
            std::fill(row_.begin(), row_.end(), Insolation{});
        }
    }

    Job& job_;
    const ShadeJob& shade_;
    EngineChoice& engines_;
    const InsolationSink& sink_;
    Report& report_;
    Backend* backend_ = nullptr;
    std::vector<Insolation> row_;
    std::size_t rows_done_ = 0;
    std::size_t targets_done_ = 0;
    double progress_ = 0;
};

}  // namespace

void run_shade_job(Job& job, const ShadeJob& shade, EngineChoice& engines, const InsolationSink& sink,
                   Report& report) {
    ShadeRun(job, shade, engines, sink, report).run();
}

}  // namespace nusselt
