#pragma once

#include "backends/raster/image_path.hpp"
#include "backends/raster/renderer.hpp"
#include "job/batcher.hpp"

namespace nusselt::raster {

using Batch = nusselt::Batch<View>;
using Batcher = nusselt::Batcher<View>;

/// One job on one path: its batches, and the renderer that draws them. All arguments must outlive it.
class RasterRun {
public:
    RasterRun(ImagePath& path, const gl::Shaders& shaders, const Job& job);
    RasterRun(const RasterRun&) = delete;
    RasterRun& operator=(const RasterRun&) = delete;
    ~RasterRun();

    /// A surface averages its pixel noise over many views, so a coarse hemicube will do.
    static int resolution_for(const Job& job) { return job.resolution_or(128); }

    [[nodiscard]] Batcher batcher() const;
    [[nodiscard]] BatchLimits limits() const {
        return {.views = static_cast<std::size_t>(path_.images().shape().layers)};
    }

    /// Starts drawing, and does not wait. The context must be current.
    void draw(const Batch& batch) const { renderer_->draw(batch.views, path_.next_stamp()); }

    /// Does the whole job.
    void run(const RowSink& sink, Report& report);

private:
    ImagePath& path_;
    const Job& job_;
    gl::Hold hold_;

    std::unique_ptr<gl::Renderer> renderer_;
};

}  // namespace nusselt::raster
