#pragma once

#include "raster/path_choice.hpp"
#include "raster/raster_run.hpp"

namespace nusselt::raster {

/// Finds visibility by drawing hemicubes in OpenGL.
class RasterEngine {
public:
    explicit RasterEngine(const EngineOptions& options);
    RasterEngine(const RasterEngine&) = delete;
    RasterEngine& operator=(const RasterEngine&) = delete;
    ~RasterEngine();

    void run(const Job& job, const RowSink& sink, Report& report);

    [[nodiscard]] ImagePath& path() const { return *chosen_.path; }
    [[nodiscard]] const gl::Shaders& shaders() const { return *shaders_; }

private:
    ChosenPath chosen_;
    std::unique_ptr<gl::Shaders> shaders_;
};

}  // namespace nusselt::raster
