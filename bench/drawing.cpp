#include "drawing.hpp"

namespace nusselt::bench {

std::vector<Batch<View>> all_batches(const raster::RasterRun& run) {
    std::vector<Batch<View>> batches;
    Batcher<View> batcher = run.batcher();
    for (Batch<View> batch = batcher.next(run.limits()); !batch.views.empty();
         batch = batcher.next(run.limits()))
        batches.push_back(std::move(batch));
    return batches;
}

double seconds_to_draw(raster::Renderer& renderer, const Task& task) {
    const raster::RasterRun run(renderer, task);
    const std::vector<Batch<View>> batches = all_batches(run);
    const gl::Scope scope(renderer.path().context());
    run.draw(batches[0].views);
    glFinish();
    Stopwatch watch;
    for (const Batch<View>& batch : batches) run.draw(batch.views);
    glFinish();
    return watch.lap();
}

}  // namespace nusselt::bench
