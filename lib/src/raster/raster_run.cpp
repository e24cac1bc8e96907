#include "raster/raster_run.hpp"

#include "projection/fixed_point.hpp"
#include "util/fail.hpp"

#include <nusselt/texture_reducer.hpp>

namespace nusselt::raster {

RasterRun::RasterRun(ImagePath& path, const gl::Shaders& shaders, const Job& job)
    : path_(path), job_(job), hold_(path.context()) {
    const gl::Scope scope(path.context());
    const int side = resolution_for(job);
    const Slots slots = job.columns().slots();
    const std::size_t triangles = job.geometry().mesh.triangles.size();
    const std::size_t list_bytes = gl::Renderer::bytes_per_view(triangles);

    GLint64 largest_buffer = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest_buffer);
    const auto limit = static_cast<std::size_t>(largest_buffer);
    if (triangles * gl::SceneBuffers::bytes_per_triangle > limit) {
        fail(ErrorCode::path_unavailable, "{} can hold {} triangles, and the scene has {}",
             path.context().renderer(), limit / gl::SceneBuffers::bytes_per_triangle, triangles);
    }
    const std::size_t image_bytes = ImageShape{side, 3 * side, 1}.stored_pixels() * sizeof(std::uint32_t);
    const auto layers =
        std::min<std::size_t>({static_cast<std::size_t>(path.batch_size(side, 3 * side, slots, list_bytes)),
                               limit / std::max(list_bytes, image_bytes), job.view_count()});
    path.prepare({side, 3 * side, std::max(static_cast<int>(layers), 1)}, apportion(hemicube_weights(side)),
                 slots);
    renderer_ =
        std::make_unique<gl::Renderer>(shaders, path.images(), job.geometry(), job.side_ids(), job.sky());
}

RasterRun::~RasterRun() {
    gl::clean_up_in(path_.context(), [this] { renderer_.reset(); });
}

Batcher RasterRun::batcher() const {
    return {job_.row_count(), [this](std::size_t row) { return plan_views(job_.row_plan(row)); }};
}

void RasterRun::run(const RowSink& sink, StepTimes& times) {
    RowAssembler assembler(job_.columns(), job_.columns().slots(), sink);
    Batcher batches = batcher();
    const auto view_count = static_cast<double>(job_.view_count());
    double views_done = 0;
    job_.announce(0);

    Batch drawing;
    Batch upcoming = batches.next(limits());
    while (!drawing.views.empty() || !upcoming.views.empty()) {
        {
            // Callbacks run outside this scope, and so find the caller's own context and state.
            const gl::Scope scope(path_.context());
            if (!drawing.views.empty()) path_.take(drawing.layout, times);
            Stopwatch watch;
            if (!upcoming.views.empty()) draw(upcoming);
            times["render"] += watch.lap();
        }
        const Batch taken = std::exchange(drawing, std::move(upcoming));
        if (!taken.views.empty()) hand_over(taken, assembler, times);
        views_done += static_cast<double>(taken.views.size());
        if (views_done > 0 && views_done < view_count) job_.announce(views_done / view_count);
        Stopwatch watch;
        upcoming = batches.next(limits());
        times["sampling"] += watch.lap();
    }
    assembler.fill_up_to(job_.row_count());
    job_.announce(1);
}

void RasterRun::hand_over(const Batch& batch, RowAssembler& assembler, StepTimes& times) {
    const RowBatch& rows = path_.collect(times);
    if (rows.invalid_pixels > 0) {
        fail(ErrorCode::path_failed, "{} pixels arrived with IDs that were never drawn", rows.invalid_pixels);
    }
    Stopwatch watch;
    assembler.add(rows, batch.layout);
    times["rows"] += watch.lap();
}

}  // namespace nusselt::raster
