#include "backends/beams/beam_backend.hpp"

#include "backends/beams/beam_plan.hpp"
#include "job/pace.hpp"
#include "job/rows/verify.hpp"

#include "base/stopwatch.hpp"

namespace nusselt::rays {

void RayBackend::run(const Job& job, const RowSink& sink, Report& report) {
    StepTimes& times = report.seconds;
    Stopwatch watch;

    const FloatFrame frame(job.geometry());
    // Declared before the tracer, which may still be reading them when an error unwinds.
    Batch<Beam> tracing;
    const std::unique_ptr<Tracer> tracer = make_tracer(job, frame);
    times["setup"] += watch.lap();

    const std::size_t view_rays = rays_per_view(job);
    Batcher<Beam> batcher(job.row_count(), [&](std::size_t row) {
        return plan_beams(job.row_plan(row), frame, view_rays, tracer->max_rays_in_beam());
    });
    RowAssembler assembler(job.columns(), job.columns().slots(), sink);
    const double all_rays = static_cast<double>(job.view_count()) * static_cast<double>(view_rays);
    double rays_done = 0;
    constexpr double min_rays = 1 << 18;
    Pace pace(0.05, min_rays, min_rays);
    const auto next_batch = [&] {
        BatchLimits limits = tracer->limits();
        limits.tally = pace.work();
        return batcher.next(limits);
    };
    job.announce(0);

    tracing = next_batch();
    Stopwatch batch_watch;
    if (!tracing.views.empty()) tracer->start(tracing);
    while (!tracing.views.empty()) {
        Batch<Beam> upcoming = next_batch();
        times["sampling"] += watch.lap();
        const RowBatch& rows = tracer->finish();
        pace.note(tracing.tally, batch_watch.lap());
        const Batch<Beam> traced = std::exchange(tracing, std::move(upcoming));
        if (!tracing.views.empty()) tracer->start(tracing);
        times["trace"] += watch.lap();

        verify_sums(rows, traced.layout, job.columns().slots().count() - 1);
        times["verify"] += watch.lap();
        assembler.add(rows, traced.layout);
        times["rows"] += watch.lap();
        rays_done += static_cast<double>(traced.tally);
        if (!tracing.views.empty()) job.announce(std::min(rays_done / all_rays, 0.9999));
        watch.lap();
    }
    assembler.fill_up_to(job.row_count());
    job.announce(1);
}

}  // namespace nusselt::rays
