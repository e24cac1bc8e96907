#include "backends/raster/raster_backend.hpp"

#include "base/fail.hpp"

namespace nusselt::raster {

RasterEngine::RasterEngine(const EngineOptions& options, std::span<const Route> failed)
    : chosen_(choose_path(options, failed)) {
    const gl::Scope scope(path().context());
    shaders_ = std::make_unique<gl::Shaders>(path().context(), path().encoding());
}

RasterEngine::~RasterEngine() {
    gl::clean_up_in(path().context(), [this] { shaders_.reset(); });
}

void RasterEngine::run(const Job& job, const RowSink& sink, Report& report) {
    Stopwatch watch;
    RasterRun run(path(), shaders(), job);
    report.seconds["setup"] += watch.lap();
    run.run(sink, report);
}

void RasterEngine::describe(Report& report) const {
    path().describe(report);
    report.fallbacks.insert(report.fallbacks.end(), chosen_.fallbacks.begin(), chosen_.fallbacks.end());
}

IdImage RasterEngine::first_image(const Job& job) const {
    const RasterRun run(path(), shaders(), job);
    const Batch batch = run.batcher().next({.views = 1});
    if (batch.views.empty()) fail(ErrorCode::bad_input, "no row that was asked for has an area to look from");
    const gl::Scope scope(path().context());
    run.draw(batch);
    // The reduction checks the stamp.
    StepTimes ignored;
    path().take(batch.layout, ignored);
    path().collect(ignored);
    const ImageShape& shape = path().images().shape();
    IdImage image{shape.width, job.columns().count, std::vector<std::uint32_t>(shape.stored_pixels())};
    path().images().read(1, image.ids);
    image.ids.resize(shape.pixels());
    return image;
}

}  // namespace nusselt::raster
