#pragma once

#include "backends/raster/path_choice.hpp"
#include "backends/raster/renderer.hpp"
#include "job/backend.hpp"

namespace nusselt::raster {

/// Finds visibility by drawing ID images in OpenGL.
class RasterBackend final : public Backend {
public:
    explicit RasterBackend(const Startup& startup);
    ~RasterBackend() override;

    void describe(Report& report) const override;
    [[nodiscard]] bool is_on_gpu() const override { return !path().context().is_software(); }
    [[nodiscard]] std::optional<std::string> route() const override;
    [[nodiscard]] Effort effort_for(const Job& job) const override;
    void load(const Job& job) override;
    void run(const Task& task, const RowSink& sink, Report& report) override;
    [[nodiscard]] std::vector<std::uint32_t> first_image(const Task& task) override;

    [[nodiscard]] ImagePath& path() const { return *chosen_.path; }
    [[nodiscard]] Renderer& renderer() const { return *renderer_; }

private:
    ChosenPath chosen_;
    std::unique_ptr<gl::Shaders> shaders_;
    std::unique_ptr<Renderer> renderer_;
};

extern const BackendType backend;

/// Over so many targets together, if each were seen face on.
double pixels_for(const Job& job, std::size_t targets);

/// Draws the scene from each direction, and counts the pixels of each target. The targets must be cells.
void draw_shade(ImagePath& path, const Task& task, const RowSink& sink, Report& report);

}  // namespace nusselt::raster
