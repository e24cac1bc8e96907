#pragma once

#include "backends/raster/image_path.hpp"
#include "base/fault.hpp"
#include "job/batcher.hpp"
#include "job/pace.hpp"
#include "job/rows/row_assembler.hpp"

namespace nusselt::raster {

/// Draws all views and turns them into rows. The host works on each batch while the next is drawn.
template <typename View>
struct BatchLoop {
    void run(nusselt::Batcher<View> batches, RowAssembler& assembler, Report& report) const {
        StepTimes& times = report.seconds;
        // NVIDIA takes as long to read some layers of a texture as all of them. So a GPU's batches stay full
        // as far as a watchdog allows, and the time of the transport does not count.
        const bool is_software = path.context().is_software();
        Pace pace(is_software ? 0.1 : 0.7, (is_software ? 3e7 : 4e8) / view_cost, 1);
        const auto next_batch = [&] {
            return batches.next({.views = std::min<std::size_t>(path.images().shape().layers, pace.work())});
        };
        Stopwatch batch_watch;
        nusselt::Batch<View> drawing;
        nusselt::Batch<View> upcoming = next_batch();
        while (!drawing.views.empty() || !upcoming.views.empty()) {
            {
                // Callbacks run outside this scope, and so find the caller's own context and state.
                const gl::Scope scope(path.context());
                if (!drawing.views.empty()) {
                    const double transport_before = times["transport"];
                    path.take(drawing.layout, times);
                    pace.note(drawing.views.size(),
                              batch_watch.lap() - (times["transport"] - transport_before));
                }
                Stopwatch watch;
                if (!upcoming.views.empty()) draw(upcoming.views);
                times["render"] += watch.lap();
            }
            const nusselt::Batch<View> taken = std::exchange(drawing, std::move(upcoming));
            if (!taken.views.empty()) hand_over(taken.layout, assembler, report);
            Stopwatch watch;
            upcoming = next_batch();
            times["sampling"] += watch.lap();
        }
    }

    void hand_over(const BatchLayout& layout, RowAssembler& assembler, Report& report) const {
        const RowBatch& rows = path.collect(report.seconds);
        if (rows.invalid_pixels > 0) {
            report.invalid_pixels += rows.invalid_pixels;
            fail(FaultKind::lost_work, "{} pixels arrived with IDs out of range", rows.invalid_pixels);
        }
        inspect(rows, layout);
        Stopwatch watch;
        assembler.add(rows, layout);
        report.seconds["rows"] += watch.lap();
    }

    ImagePath& path;
    double view_cost;  ///< In pixels.
    /// Starts drawing, with the context current.
    std::function<void(std::span<const View>)> draw;
    /// Sees each batch before its rows are handed over.
    std::function<void(const RowBatch&, const BatchLayout&)> inspect;
};

}  // namespace nusselt::raster
