#include "raster/raster_engine.hpp"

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

}  // namespace nusselt::raster
