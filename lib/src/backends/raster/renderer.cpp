#include "backends/raster/renderer.hpp"

#include "job/sampling/weights.hpp"

#include <nusselt/texture_reducer.hpp>

namespace nusselt::raster {

Renderer::~Renderer() {
    gl::clean_up_in(path_.context(), [this] {
        rasteriser_.reset();
        scenes_.clear();
    });
}

const gl::SceneBuffers& Renderer::load(const Job& job) {
    const Geometry& geometry = job.geometry();
    const std::span<const std::uint32_t> ids = job.patch_ids();
    const auto ids_of = [&](std::size_t triangle) {
        const SideIds patches = patches_shown_by(geometry.mesh.triangles[triangle], geometry);
        return SideIds{ids[patches.front], ids[patches.back]};
    };
    std::optional<SceneCopies>& resident = scenes_.of(job.prepared());
    SceneCopies& copies = resident ? *resident : resident.emplace();
    if (!copies.contains(ids.data()))
        copies.emplace(ids.data(), SceneCopy{{geometry, ids_of}, BodyWatch(geometry)});

    SceneCopy& copy = copies.at(ids.data());
    for (const std::size_t body : copy.bodies.changed(geometry))
        copy.buffers.update(geometry, geometry.bodies[body], ids_of);
    copy.bodies.catch_up(geometry);
    return copy.buffers;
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
