#include "rays/ray_backend.hpp"

#include "matrix/verify.hpp"
#include "rays/beam_plan.hpp"
#include "util/fail.hpp"
#include "util/stopwatch.hpp"

namespace nusselt::rays {

namespace {

// Sizes batches by how long they take: long enough to hide their fixed cost, and short enough for a display's
// watchdog and for a request to stop. Results do not depend on it.
class Pace {
public:
    [[nodiscard]] BatchLimits limit(BatchLimits limits) const {
        limits.tally = static_cast<std::size_t>(rays_);
        return limits;
    }

    void note(std::size_t rays, double seconds) {
        rays_ = std::clamp(static_cast<double>(rays) * aim / (seconds + 1e-9), fewest_rays,
                           std::min(16 * rays_, most_rays));
    }

private:
    static constexpr double aim = 0.05;
    static constexpr double fewest_rays = 1 << 18;
    static constexpr double most_rays = 1 << 30;

    double rays_ = fewest_rays;
};

}  // namespace

void RayBackend::run(const Job& job, const RowSink& sink, Report& report) {
    StepTimes& times = report.seconds;
    Stopwatch watch;
    describe(report);
    const FloatFrame frame(job.geometry());
    // Declared before the tracer, which may still be reading them when an error unwinds.
    Batch<Beam> tracing;
    const std::unique_ptr<Tracer> tracer = make_tracer(job, frame);
    times["setup"] += watch.lap();

    const std::size_t view_rays = rays_per_view(resolution_for(job));
    Batcher<Beam> batcher(job.row_count(), [&](std::size_t row) {
        return plan_beams(job.row_plan(row), frame, view_rays, tracer->most_rays_in_beam());
    });
    RowAssembler assembler(job.columns(), job.columns().slots(), sink);
    const double all_rays = static_cast<double>(job.view_count()) * static_cast<double>(view_rays);
    double rays_done = 0;
    Pace pace;
    job.announce(0);

    tracing = batcher.next(pace.limit(tracer->limits()));
    Stopwatch batch_watch;
    if (!tracing.views.empty()) tracer->start(tracing);
    while (!tracing.views.empty()) {
        Batch<Beam> upcoming = batcher.next(pace.limit(tracer->limits()));
        times["sampling"] += watch.lap();
        const RowBatch& rows = tracer->finish();
        pace.note(tracing.tally, batch_watch.lap());
        const Batch<Beam> traced = std::exchange(tracing, std::move(upcoming));
        if (!tracing.views.empty()) tracer->start(tracing);
        times["trace"] += watch.lap();

        verify_sums(rows, traced.layout, job.columns().slots().count() - 1, report.device);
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
