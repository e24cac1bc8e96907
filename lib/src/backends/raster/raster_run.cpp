#include "backends/raster/raster_run.hpp"

#include "backends/raster/image_pipeline.hpp"

namespace nusselt::raster {

RasterRun::RasterRun(Renderer& renderer, const Task& task)
    : renderer_(renderer), path_(renderer.path()), task_(task), hold_(path_.context()) {
    const gl::Scope scope(path_.context());
    scene_ = &renderer.load(task.job);
    rasteriser_ = &renderer.set_up(task);
}

// A batch that was left half done may have left pixels, sums and stamps behind.
RasterRun::~RasterRun() {
    if (!is_complete_) renderer_.forget_setup();
}

Batcher<View> RasterRun::batcher() const {
    return {task_.row_count(), [this](std::size_t row) { return plan_views(task_.row_plan(row)); }};
}

void RasterRun::run(const RowSink& sink, Report& report) {
    const Job& job = task_.job;
    const auto inspect = [&](const RowBatch& rows) {
        require_valid_pixels(rows);
        for (std::size_t segment = 0; job.sky() != nullptr && segment < rows.extents.size(); ++segment) {
            const auto slots = rows.slots_of(segment);
            if (!slots.empty() && slots.back() == job.columns().slots().background())
                fail(FaultKind::lost_work, "the draw of the sky was lost");
        }
    };
    // A view costs about its pixels, and each triangle on each face.
    const std::size_t view_cost = path_.images().shape().pixels() + 5 * job.geometry().mesh.triangles.size();
    RowAssembler assembler(job.columns(), job.columns().slots(), sink);
    ImagePipeline<View>(
        path_, static_cast<double>(view_cost), batcher(),
        [this](std::span<const View> views) { draw(views); }, inspect, assembler, report)
        .run(static_cast<double>(task_.view_count()), task_.progress);
    assembler.fill_up_to(task_.row_count());
    is_complete_ = true;
}

}  // namespace nusselt::raster
