#include "backends/raster/renderer.hpp"

#include "job/sampling/weights.hpp"

#include <nusselt/texture_reducer.hpp>

namespace nusselt::raster {

Renderer::~Renderer() {
    gl::clean_up_in(path_.context(), [this] {
        rasteriser_.reset();
        scene_.reset();
    });
}

const gl::SceneBuffers& Renderer::load(const Job& job) {
    const std::vector<SideIds> ids = job.side_ids();
    return scene_.emplace(job.geometry(), [&](std::size_t triangle) { return ids[triangle]; });
}

const gl::Rasteriser& Renderer::set_up(const Task& task) {
    const int side = task.effort.resolution;
    const Slots slots = task.job.columns().slots();
    const Setup wanted{side, slots.count(), task.job.geometry().mesh.triangles.size(), task.batch_divisor};
    const int layers = layers_for(task);
    if (rasteriser_ && wanted == setup_ && has_layers_for(layers)) return *rasteriser_;

    rasteriser_.reset();
    path_.prepare({side, 3 * side, layers}, apportion(hemicube_weights(side)), slots);
    rasteriser_ = shaders_.make_rasteriser(path_.images(), wanted.triangle_count);
    setup_ = wanted;
    return *rasteriser_;
}

void Renderer::forget_setup() {
    gl::clean_up_in(path_.context(), [this] { rasteriser_.reset(); });
}

int Renderer::layers_for(const Task& task) const {
    const int side = task.effort.resolution;
    const std::size_t drawing_bytes =
        shaders_.bytes_per_view(side, task.job.geometry().mesh.triangles.size());
    const std::size_t image_bytes = ImageShape{side, 3 * side, 1}.stored_pixels() * sizeof(std::uint32_t);
    const auto affordable =
        static_cast<std::size_t>(path_.batch_size(side, 3 * side, task.job.columns().slots(), drawing_bytes));
    const auto layers = std::min<std::size_t>(
        {affordable, gl::max_storage_bytes() / std::max(drawing_bytes, image_bytes), task.view_count()});
    return std::max(static_cast<int>(layers / task.batch_divisor), 1);
}

// Spare layers cost time only on the way to the host, where NVIDIA reads them all.
bool Renderer::has_layers_for(int wanted) const {
    const int layers = path_.images().shape().layers;
    return layers >= wanted && (path_.route().transport != Transport::host || layers <= 4 * wanted);
}

}  // namespace nusselt::raster
