#pragma once

#include "app_support.hpp"
#include "backends/raster/path_choice.hpp"
#include "backends/raster/raster_run.hpp"
#include "backends/raster/raster_shade.hpp"
#include "job/backend.hpp"

namespace nusselt::raster {

/// Finds visibility by drawing hemicubes in OpenGL.
class RasterEngine final : public Backend {
public:
    explicit RasterEngine(const EngineOptions& options, std::span<const Route> failed = {});
    ~RasterEngine() override;

    void describe(Report& report) const override;
    void run(const Job& job, const RowSink& sink, Report& report) override;
    std::unique_ptr<ShadeFinder> find_shade(const ShadeJob& job) override {
        return make_shade_finder(path(), job);
    }
    [[nodiscard]] double crowding() const override { return hemicube_crowding; }
    [[nodiscard]] int resolution_for(const Job& job) const override { return RasterRun::resolution_for(job); }

    [[nodiscard]] IdImage first_image(const Job& job) const;

    [[nodiscard]] ImagePath& path() const { return *chosen_.path; }
    [[nodiscard]] const gl::Shaders& shaders() const { return *shaders_; }

private:
    ChosenPath chosen_;
    std::unique_ptr<gl::Shaders> shaders_;
};

}  // namespace nusselt::raster
