#include "raster/raster_run.hpp"

#include "job/pace.hpp"
#include "projection/fixed_point.hpp"
#include "util/fault.hpp"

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
    StepTimes& times = report.seconds;
    RowAssembler assembler(job_.columns(), job_.columns().slots(), sink);
    Batcher batches = batcher();
    const auto view_count = static_cast<double>(job_.view_count());
    double views_done = 0;
    job_.announce(0);

    // A view costs about its pixels, and each triangle on each face.
    const std::size_t view_cost = path_.images().shape().pixels() + 5 * job_.geometry().mesh.triangles.size();
    // NVIDIA takes as long to read some layers of a texture as all of them. So a GPU's batches stay full as
    // far as a watchdog allows, and the time of the transport does not count.
    const bool is_software = path_.context().is_software();
    Pace pace(is_software ? 0.1 : 0.7, (is_software ? 3e7 : 4e8) / static_cast<double>(view_cost), 1);
    const auto next_batch = [&] { return batches.next({.views = std::min(limits().views, pace.work())}); };
    Stopwatch batch_watch;
    Batch drawing;
    Batch upcoming = next_batch();
    while (!drawing.views.empty() || !upcoming.views.empty()) {
        {
            // Callbacks run outside this scope, and so find the caller's own context and state.
            const gl::Scope scope(path_.context());
            if (!drawing.views.empty()) {
                const double transport_before = times["transport"];
                path_.take(drawing.layout, times);
                pace.note(drawing.views.size(), batch_watch.lap() - (times["transport"] - transport_before));
            }
            Stopwatch watch;
            if (!upcoming.views.empty()) draw(upcoming);
            times["render"] += watch.lap();
        }
        const Batch taken = std::exchange(drawing, std::move(upcoming));
        if (!taken.views.empty()) hand_over(taken, assembler, report);
        views_done += static_cast<double>(taken.views.size());
        if (views_done > 0 && views_done < view_count) job_.announce(views_done / view_count);
        Stopwatch watch;
        upcoming = next_batch();
        times["sampling"] += watch.lap();
    }
    assembler.fill_up_to(job_.row_count());
    job_.announce(1);
}

void RasterRun::hand_over(const Batch& batch, RowAssembler& assembler, Report& report) {
    StepTimes& times = report.seconds;
    const RowBatch& rows = path_.collect(times);
    if (rows.invalid_pixels > 0) {
        report.invalid_pixels += rows.invalid_pixels;
        fail(FaultKind::lost_work, "{} pixels arrived with IDs out of range", rows.invalid_pixels);
    }
    for (std::size_t segment = 0; job_.sky() != nullptr && segment < rows.extents.size(); ++segment) {
        const auto slots = rows.slots_of(segment);
        if (!slots.empty() && slots.back() == job_.columns().slots().background())
            fail(FaultKind::lost_work, "the draw of the sky was lost");
    }
    Stopwatch watch;
    assembler.add(rows, batch.layout);
    times["rows"] += watch.lap();
}

}  // namespace nusselt::raster
