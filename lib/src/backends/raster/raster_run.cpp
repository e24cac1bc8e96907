#include "backends/raster/raster_run.hpp"

#include "backends/raster/batch_loop.hpp"
#include "job/sampling/fixed_point.hpp"

#include <nusselt/texture_reducer.hpp>

namespace nusselt::raster {

RasterRun::RasterRun(ImagePath& path, const gl::Shaders& shaders, const Job& job)
    : path_(path), job_(job), hold_(path.context()) {
    const gl::Scope scope(path.context());
    const int side = resolution_for(job);
    const Slots slots = job.columns().slots();
    const std::size_t triangles = job.geometry().mesh.triangles.size();
    const std::size_t list_bytes = gl::Renderer::bytes_per_view(triangles);

    GLint64 max_buffer = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_buffer);
    const auto limit = static_cast<std::size_t>(max_buffer);
    const std::size_t image_bytes = ImageShape{side, 3 * side, 1}.stored_pixels() * sizeof(std::uint32_t);
    const auto layers =
        std::min<std::size_t>({static_cast<std::size_t>(path.batch_size(side, 3 * side, slots, list_bytes)),
                               limit / std::max(list_bytes, image_bytes), job.view_count()});
    path.prepare({side, 3 * side, std::max(static_cast<int>(layers / job.batch_divisor()), 1)},
                 apportion(hemicube_weights(side)), slots);
    renderer_ =
        std::make_unique<gl::Renderer>(shaders, path.images(), job.geometry(), job.side_ids(), job.sky());
}

RasterRun::~RasterRun() {
    gl::clean_up_in(path_.context(), [this] { renderer_.reset(); });
}

Batcher RasterRun::batcher() const {
    return {job_.row_count(), [this](std::size_t row) { return plan_views(job_.row_plan(row)); }};
}

void RasterRun::run(const RowSink& sink, Report& report) {
    const auto view_count = static_cast<double>(job_.view_count());
    double views_done = 0;
    const auto inspect = [&](const RowBatch& rows, const BatchLayout& layout) {
        for (std::size_t segment = 0; job_.sky() != nullptr && segment < rows.extents.size(); ++segment) {
            const auto slots = rows.slots_of(segment);
            if (!slots.empty() && slots.back() == job_.columns().slots().background())
                fail(FaultKind::lost_work, "the draw of the sky was lost");
        }
        if (views_done > 0) job_.announce(views_done / view_count);
        views_done += static_cast<double>(layout.view_count());
    };
    // A view costs about its pixels, and each triangle on each face.
    const std::size_t view_cost = path_.images().shape().pixels() + 5 * job_.geometry().mesh.triangles.size();
    const BatchLoop<View> loop{
        path_, static_cast<double>(view_cost),
        [this](std::span<const View> views) { renderer_->draw(views, path_.next_stamp()); }, inspect};
    RowAssembler assembler(job_.columns(), job_.columns().slots(), sink);
    job_.announce(0);
    loop.run(batcher(), assembler, report);
    assembler.fill_up_to(job_.row_count());
    job_.announce(1);
}

}  // namespace nusselt::raster
