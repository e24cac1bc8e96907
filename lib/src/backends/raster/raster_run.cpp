#include "backends/raster/raster_run.hpp"

#include "backends/raster/image_pipeline.hpp"
#include "job/sampling/weights.hpp"

#include <nusselt/texture_reducer.hpp>

namespace nusselt::raster {

RasterRun::RasterRun(ImagePath& path, const gl::Shaders& shaders, const Task& task)
    : path_(path), task_(task), hold_(path.context()) {
    const Job& job = task.job;
    const gl::Scope scope(path.context());
    const int side = task.effort.resolution;
    const Slots slots = job.columns().slots();
    const std::size_t triangles = job.geometry().mesh.triangles.size();
    const std::size_t list_bytes = gl::Renderer::bytes_per_view(triangles);

    GLint64 max_buffer = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_buffer);
    const auto limit = static_cast<std::size_t>(max_buffer);
    const std::size_t image_bytes = ImageShape{side, 3 * side, 1}.stored_pixels() * sizeof(std::uint32_t);
    const auto layers =
        std::min<std::size_t>({static_cast<std::size_t>(path.batch_size(side, 3 * side, slots, list_bytes)),
                               limit / std::max(list_bytes, image_bytes), task.view_count()});
    path.prepare({side, 3 * side, std::max(static_cast<int>(layers / task.batch_divisor), 1)},
                 apportion(hemicube_weights(side)), slots);
    renderer_ =
        std::make_unique<gl::Renderer>(shaders, path.images(), job.geometry(), job.side_ids(), job.sky());
}

RasterRun::~RasterRun() {
    gl::clean_up_in(path_.context(), [this] { renderer_.reset(); });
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
        [this](std::span<const View> views) { renderer_->draw(views, path_.next_stamp()); }, inspect,
        assembler, report)
        .run(static_cast<double>(task_.view_count()), task_.progress);
    assembler.fill_up_to(task_.row_count());
}

}  // namespace nusselt::raster
