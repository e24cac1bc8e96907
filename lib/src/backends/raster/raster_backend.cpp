#include "backends/raster/raster_backend.hpp"

#include "backends/raster/raster_run.hpp"
#include "backends/raster/rasteriser_choice.hpp"
#include "base/fail.hpp"
#include "job/sampling/receivers.hpp"

namespace nusselt::raster {

namespace {

std::string route_with(const ImagePath& path, std::string_view rasteriser) {
    // A path is given up only when it has failed with the pipeline, which is tried last.
    return rasteriser == "compute" ? "compute " + path.route().id() : path.route().id();
}

}  // namespace

RasterBackend::RasterBackend(const Startup& startup)
    : chosen_(choose_path(startup.options, startup.failed_routes)) {
    const gl::Scope scope(path().context());
    const bool compute_has_failed =
        std::ranges::count(startup.failed_routes, route_with(path(), "compute")) > 0;
    shaders_ = gl::choose_shaders(path().context(), path().encoding(), compute_has_failed, chosen_.fallbacks);
    renderer_ = std::make_unique<Renderer>(path(), *shaders_);
}

RasterBackend::~RasterBackend() {
    renderer_.reset();
    gl::clean_up_in(path().context(), [this] { shaders_.reset(); });
}

std::optional<std::string> RasterBackend::route() const {
    return route_with(path(), shaders_->name());
}

// A surface averages its pixel noise over many views, so a coarse hemicube will do.
Effort RasterBackend::effort_for(const Job& job) const {
    return job.kind() == JobKind::shade ? job.ray_effort() : job.effort(128, hemicube_crowding);
}

void RasterBackend::load(const Job& job) {
    if (job.kind() == JobKind::shade) return;
    const gl::Scope scope(path().context());
    renderer_->load(job);
}

void RasterBackend::run(const Task& task, const RowSink& sink, Report& report) {
    if (task.job.kind() == JobKind::shade) {
        renderer_->forget_setup();
        report.rasteriser = "pipeline";
        return draw_shade(path(), task, sink, report);
    }
    timed(report.seconds["setup"], [&] { return RasterRun(renderer(), task); }).run(sink, report);
}

void RasterBackend::describe(Report& report) const {
    path().describe(report);
    report.rasteriser = shaders_->name();
    report.fallbacks.insert(report.fallbacks.end(), chosen_.fallbacks.begin(), chosen_.fallbacks.end());
}

std::vector<std::uint32_t> RasterBackend::first_image(const Task& task) {
    const RasterRun run(renderer(), task);
    const Batch<View> batch = run.batcher().next({.views = 1});
    if (batch.views.empty()) fail(ErrorCode::bad_input, "every row that was asked for has an area of zero");
    const gl::Scope scope(path().context());
    run.draw(batch.views);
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
