#pragma once

#include "backends/raster/image_path.hpp"
#include "backends/raster/renderer.hpp"
#include "job/batcher.hpp"
#include "job/task.hpp"

namespace nusselt::raster {

/// One task and its batches. Both arguments must outlive it.
class RasterRun : NonCopyable {
public:
    RasterRun(Renderer& renderer, const Task& task);
    ~RasterRun();

    [[nodiscard]] Batcher<View> batcher() const;
    [[nodiscard]] BatchLimits limits() const {
        return {.views = static_cast<std::size_t>(path_.images().shape().layers)};
    }

    /// Starts drawing, and does not wait. The context must be current.
    void draw(std::span<const View> views) const {
        rasteriser_->draw(*scene_, views, path_.next_stamp(), task_.job.sky());
    }

    /// Does the whole task.
    void run(const RowSink& sink, Report& report);

private:
    Renderer& renderer_;
    ImagePath& path_;
    const Task& task_;
    gl::Hold hold_;

    const gl::SceneBuffers* scene_ = nullptr;
    const gl::Rasteriser* rasteriser_ = nullptr;
    bool is_complete_ = false;
};

}  // namespace nusselt::raster
