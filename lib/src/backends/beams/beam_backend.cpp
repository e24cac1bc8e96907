#include "backends/beams/beam_backend.hpp"

#include "backends/beams/passes.hpp"

namespace nusselt::rays {

void BeamBackend::run(const Task& task, const RowSink& sink, Report& report) {
    const Job& job = task.job;
    StepTimes& times = report.seconds;
    if (job.options().tolerance)
        return trace_to_tolerance(
            task, [&](const Task& passes, const RowSink& take) { trace_rows(passes, take, report); }, sink);
    if (job.kind() != JobKind::shade) return trace_rows(task, sink, report);
    const auto tracer = timed(times["setup"], [&] { return make_shade_tracer(task); });
    const auto first =
        std::partition_point(job.targets().begin(), job.targets().end(),
                             [&](const Target& target) { return target.row < task.rows.first; });
    ShadeRowAssembler assembler(job.shade().sources.bin_count(), task.rows.first, sink);
    tracer->run(
        {first, job.targets().end()},
        [&](const Target& target, std::span<const Insolation> bins) { assembler.add(target, bins); },
        task.progress, times);
    assembler.finish_rows_before(job.row_count());
}

}  // namespace nusselt::rays
