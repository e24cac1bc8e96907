#pragma once

#include "backends/raster/image_path.hpp"
#include "backends/raster/renderer.hpp"
#include "job/batcher.hpp"

namespace nusselt::raster {

/// One task on one path: its batches, and the renderer that draws them. All arguments must outlive it.
class RasterRun : NonCopyable {
public:
    RasterRun(ImagePath& path, const gl::Shaders& shaders, const Task& task);
    ~RasterRun();

    [[nodiscard]] Batcher<View> batcher() const;
    [[nodiscard]] BatchLimits limits() const {
        return {.views = static_cast<std::size_t>(path_.images().shape().layers)};
    }

    /// Starts drawing, and does not wait. The context must be current.
    void draw(const Batch<View>& batch) const { renderer_->draw(batch.views, path_.next_stamp()); }

    /// Does the whole task.
    void run(const RowSink& sink, Report& report);

private:
    ImagePath& path_;
    const Task& task_;
    gl::Hold hold_;

    std::unique_ptr<gl::Renderer> renderer_;
};

}  // namespace nusselt::raster
