#include "backends/beams/beam_backend.hpp"

#include "backends/beams/beam_plan.hpp"
#include "job/pipeline.hpp"
#include "job/rows/verify.hpp"

namespace nusselt::rays {

namespace {

constexpr double min_batch_rays = 1 << 18;

class BeamPipeline final : public Pipeline<Batch<Beam>> {
public:
    BeamPipeline(const Task& task, const FloatFrame& frame, std::unique_ptr<Tracer> tracer,
                 RowAssembler& assembler, StepTimes& times)
        : Pipeline({0.05, min_batch_rays, min_batch_rays}, times),
          tracer_(std::move(tracer)),
          slot_count_(task.job.columns().slots().count()),
          batcher_(task.row_count(),
                   [&](std::size_t row) {
                       return plan_beams(task.row_plan(row), frame, task.effort.directions_per_view(),
                                         tracer_->max_rays_in_beam());
                   }),
          assembler_(assembler) {}

private:
    Batch<Beam> plan(std::size_t work) override {
        BatchLimits limits = tracer_->limits();
        limits.tally = work;
        Batch<Beam> batch = batcher_.next(limits);
        batch.work = batch.tally;
        return batch;
    }

    void start(Batch<Beam>& batch) override {
        timed(times()["trace"], [&] { tracer_->start(batch); });
    }
    void finish(Batch<Beam>& batch) override {
        timed(times()["trace"], [&] { rows_ = &tracer_->finish(batch); });
    }

    void deliver(const Batch<Beam>& batch) override {
        timed(times()["verify"], [&] { verify_sums(*rows_, batch.layout, slot_count_ - 1); });
        timed(times()["rows"], [&] { assembler_.add(*rows_, batch.layout); });
    }

    std::unique_ptr<Tracer> tracer_;
    std::size_t slot_count_;
    Batcher<Beam> batcher_;
    RowAssembler& assembler_;
    const RowBatch* rows_ = nullptr;
};

}  // namespace

void BeamBackend::run(const Task& task, const RowSink& sink, Report& report) {
    const Job& job = task.job;
    StepTimes& times = report.seconds;
    if (job.kind() == JobKind::shade) {
        const auto tracer = timed(times["setup"], [&] { return make_shade_tracer(task); });
        const auto first =
            std::partition_point(job.targets().begin(), job.targets().end(),
                                 [&](const Target& target) { return target.row < task.rows.first; });
        ShadeRowAssembler assembler(job.shade().sources.bin_count(), task.rows.first, sink);
        tracer->run(
            {first, job.targets().end()},
            [&](const Target& target, std::span<const Insolation> bins) { assembler.add(target, bins); },
            task.progress, times);
        return assembler.finish_rows_before(job.row_count());
    }
    const FloatFrame frame(job.geometry());
    RowAssembler assembler(job.columns(), job.columns().slots(), sink);
    BeamPipeline(task, frame, timed(times["setup"], [&] { return make_tracer(task, frame); }), assembler,
                 times)
        .run(static_cast<double>(task.view_count()) * static_cast<double>(task.effort.directions_per_view()),
             task.progress);
    assembler.fill_up_to(task.row_count());
}

}  // namespace nusselt::rays
