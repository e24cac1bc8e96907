#pragma once

#include "backends/raster/image_path.hpp"
#include "base/fault.hpp"
#include "job/batcher.hpp"
#include "job/pipeline.hpp"

namespace nusselt::raster {

/// Draws views and turns them into rows. Callers' callbacks run outside its scopes, and so find their own
/// context and state.
template <typename View>
class ImagePipeline final : public Pipeline<Batch<View>> {
public:
    /// Starts drawing, with the context current.
    using Draw = std::function<void(std::span<const View>)>;
    /// Sees each batch before its rows are handed over.
    using Inspect = std::function<void(const RowBatch&)>;

    /// `view_cost` is in pixels.
    ImagePipeline(ImagePath& path, double view_cost, Batcher<View> batcher, Draw draw, Inspect inspect,
                  RowAssembler& assembler, Report& report)
        : Pipeline<Batch<View>>(
              path.context().is_software() ? Pace(0.1, 3e7 / view_cost, 1) : Pace(0.7, 4e8 / view_cost, 1),
              report.seconds),
          path_(path),
          batcher_(std::move(batcher)),
          draw_(std::move(draw)),
          inspect_(std::move(inspect)),
          assembler_(assembler),
          report_(report) {}

private:
    Batch<View> plan(std::size_t work) override {
        Batch<View> batch =
            batcher_.next({.views = std::min<std::size_t>(path_.images().shape().layers, work)});
        batch.work = batch.views.size();
        return batch;
    }

    void start(Batch<View>& batch) override {
        const gl::Scope scope(path_.context());
        timed(report_.seconds["render"], [&] { draw_(batch.views); });
    }

    // NVIDIA takes as long to read some layers of a texture as all of them. So a GPU's batches stay full as
    // far as a watchdog allows, and the time of the transport does not count.
    void finish(Batch<View>& batch) override {
        const gl::Scope scope(path_.context());
        const double before = report_.seconds["transport"];
        path_.take(batch.layout, report_.seconds);
        this->exclude_from_pace(report_.seconds["transport"] - before);
    }

    void deliver(const Batch<View>& batch) override {
        const RowBatch& rows = path_.collect(report_.seconds);
        report_.invalid_pixels += rows.invalid_pixels;
        inspect_(rows);
        timed(report_.seconds["rows"], [&] { assembler_.add(rows, batch.layout); });
    }

    ImagePath& path_;
    Batcher<View> batcher_;
    Draw draw_;
    Inspect inspect_;
    RowAssembler& assembler_;
    Report& report_;
};

/// For images that we draw ourselves.
inline void require_valid_pixels(const RowBatch& rows) {
    if (rows.invalid_pixels > 0)
        fail(FaultKind::lost_work, "{} pixels arrived with IDs out of range", rows.invalid_pixels);
}

}  // namespace nusselt::raster
