#include "backends/raster/raster_backend.hpp"

#include "backends/raster/raster_run.hpp"
#include "base/fail.hpp"
#include "job/sampling/receivers.hpp"

namespace nusselt::raster {

RasterBackend::RasterBackend(const Startup& startup)
    : chosen_(choose_path(startup.options, startup.failed_routes)) {
    const gl::Scope scope(path().context());
    shaders_ = std::make_unique<gl::Shaders>(path().context(), path().encoding());
}

RasterBackend::~RasterBackend() {
    gl::clean_up_in(path().context(), [this] { shaders_.reset(); });
}

// A surface averages its pixel noise over many views, so a coarse hemicube will do.
Effort RasterBackend::effort_for(const Job& job) const {
    return job.kind() == JobKind::shade ? job.ray_effort() : job.effort(128, hemicube_crowding);
}

void RasterBackend::run(const Task& task, const RowSink& sink, Report& report) {
    if (task.job.kind() == JobKind::shade) return draw_shade(path(), task, sink, report);
    timed(report.seconds["setup"], [&] { return RasterRun(path(), shaders(), task); }).run(sink, report);
}

void RasterBackend::describe(Report& report) const {
    path().describe(report);
    report.fallbacks.insert(report.fallbacks.end(), chosen_.fallbacks.begin(), chosen_.fallbacks.end());
}

std::vector<std::uint32_t> RasterBackend::first_image(const Task& task) {
    const RasterRun run(path(), shaders(), task);
    const Batch<View> batch = run.batcher().next({.views = 1});
    if (batch.views.empty()) fail(ErrorCode::bad_input, "every row that was asked for has an area of zero");
    const gl::Scope scope(path().context());
    run.draw(batch);
    // The reduction checks the stamp.
    StepTimes ignored;
    path().take(batch.layout, ignored);
    path().collect(ignored);
    const ImageShape& shape = path().images().shape();
    std::vector<std::uint32_t> ids(shape.stored_pixels());
    path().images().read(1, ids);
    ids.resize(shape.pixels());
    return ids;
}

constexpr BackendType backend{.id = "raster",
                              .engine = EngineKind::raster,
                              .start = [](const Startup& startup) -> std::unique_ptr<Backend> {
                                  return std::make_unique<RasterBackend>(startup);
                              }};

}  // namespace nusselt::raster
