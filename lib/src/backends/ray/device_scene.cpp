#include "backends/ray/device_scene.hpp"

#include "backends/beams/specular_table.hpp"

namespace nusselt::ocl {

DeviceScene::DeviceScene(const Queue& queue, const embree::Device& builder, const Job& job,
                         std::span<const float> transmittance)
    : DeviceScene(queue, builder, job.geometry(), job.frame(), transmittance) {
    if (const auto table = rays::specular_table(job); !table.empty()) specular = queue.upload(table);
}

DeviceScene::DeviceScene(const Queue& queue, const embree::Device& builder, const Geometry& geometry,
                         const FloatFrame& frame, std::span<const float> transmittance)
    : bvh_(std::in_place, builder, geometry, frame, transmittance), bodies_(geometry) {
    nodes = queue.upload(bvh_->nodes());
    faces = queue.upload(bvh_->faces());
    if (geometry.bodies.empty()) bvh_.reset();
}

void DeviceScene::update(const Queue& queue, const Geometry& geometry) {
    const std::vector<std::size_t> changed = bodies_.changed(geometry);
    if (!bvh_ || changed.empty()) return;
    const auto copy = [&](const cl::Buffer& buffer, const auto& all, std::size_t first, std::size_t count) {
        if (count > 0)
            queue.overwrite(buffer, first * sizeof(all[0]), std::as_bytes(all.subspan(first, count)));
    };
    for (const std::size_t body : changed) {
        if (!geometry.bodies[body].is_visible) continue;
        const embree::FlatBvh::Subtree& subtree = bvh_->refit(body);
        copy(nodes, bvh_->nodes(), subtree.first_node, subtree.node_count);
        copy(faces, bvh_->faces(), subtree.first_face, subtree.face_count);
    }
    queue.overwrite(nodes, 0, std::as_bytes(bvh_->join()));
    bodies_.catch_up(geometry);
}

const DeviceScene::ColumnTables& DeviceScene::tables_for(const Queue& queue, const Job& job) {
    const auto ids = job.patch_ids();
    if (const auto found = tables_.find(ids.data()); found != tables_.end()) return found->second;
    ColumnTables tables{queue.upload(ids)};
    if (const Sky* sky = job.sky()) {
        tables.compass = queue.upload(std::array{glm::vec4(sky->east, 0), glm::vec4(sky->north, 0),
                                                 glm::vec4(sky->up, sky->band_height)});
        tables.band_starts = queue.upload(sky->band_starts);
    }
    return tables_[ids.data()] = tables;
}

}  // namespace nusselt::ocl
