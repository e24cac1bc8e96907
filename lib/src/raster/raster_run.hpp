#pragma once

#include "gl/renderer.hpp"
#include "raster/batcher.hpp"
#include "raster/image_path.hpp"

namespace nusselt::raster {

/// One job on one path: its batches, and the renderer that draws them. All arguments must outlive it.
class RasterRun {
public:
    RasterRun(ImagePath& path, const gl::Shaders& shaders, const Job& job);
    RasterRun(const RasterRun&) = delete;
    RasterRun& operator=(const RasterRun&) = delete;
    ~RasterRun();

    [[nodiscard]] const ViewPlan& plan() const { return plan_; }
    [[nodiscard]] Batcher batches() const {
        return {plan_, static_cast<std::size_t>(path_.images().shape().layers)};
    }

    /// Starts drawing, and does not wait. The context must be current.
    void draw(const Batch& batch) const { renderer_->draw(batch.views, path_.next_stamp()); }

    /// Does the whole job. The host works on each batch's rows while the next is drawn.
    void run(const RowSink& sink, StepTimes& times);

private:
    void hand_over(const Batch& batch, RowAssembler& assembler, StepTimes& times);

    ImagePath& path_;
    const Job& job_;
    gl::Hold hold_;
    ViewPlan plan_;
    std::unique_ptr<gl::Renderer> renderer_;
};

}  // namespace nusselt::raster
