#include "pictures/maps/painted_scene.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "job/sampling/receivers.hpp"

namespace nusselt::maps {

double spacing_of(std::span<const Sensor> sensors, double scene_size) {
    std::vector<Box> boxes;
    for (const Sensor& sensor : sensors) boxes.push_back({to_vec(sensor.position), to_vec(sensor.position)});
    const BoxTree tree(boxes);
    std::vector<double> gaps;
    for (std::size_t i = 0; i < sensors.size(); i += divide_up(sensors.size(), 101)) {
        double& gap = gaps.emplace_back(scene_size);
        tree.search(
            [&](const Box& box) { return box.overlaps(boxes[i].grown(gap)); },
            [&](std::uint32_t other) {
                const double distance = glm::distance(boxes[i].low, boxes[other].low);
                if (distance > 0 && glm::dot(unit_normal(sensors[i]), unit_normal(sensors[other])) > 0.7)
                    gap = std::min(gap, distance);
            });
    }
    std::sort(gaps.begin(), gaps.end());
    // A few lone points are no grid, and must not cover the scene.
    return sensors.size() >= 4 && gaps[gaps.size() / 2] < scene_size / 2 ? gaps[gaps.size() / 2]
                                                                         : scene_size / 50;
}

PaintedScene::PaintedScene(const ValueMap& map)
    : scene(*detail::Access::data_of(map.scene)), values(map.values) {
    const Grouping grouping(scene, map.by);
    const Receivers rows =
        map.sensors ? Receivers(scene.geometry, *map.sensors) : Receivers(scene.geometry, grouping);
    if (values.size() != rows.size())
        fail(ErrorCode::bad_input, "there are {} values for {} rows", values.size(), rows.size());
    for (const double value : values) {
        if (!(std::abs(value) < 1e100)) fail(ErrorCode::bad_input, "a map cannot show the value {}", value);
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (high - low < 1e-100) high = 1;
    if (map.range) std::tie(low, high) = std::pair((*map.range)[0], (*map.range)[1]);
    if (!(high - low >= 1e-100 && high - low < 1e101))
        fail(ErrorCode::bad_input, "a scale cannot run from {} to {}", low, high);

    geometry.origin = scene.geometry.origin;
    geometry.mesh = scene.geometry.mesh;
    const auto row_of = [&](std::uint32_t patch) {
        return map.sensors ? no_row() : std::min(grouping.group_of(patch), no_row());
    };
    for (Triangle& triangle : geometry.mesh.triangles) {
        const bool only_shades = scene.geometry.patches[triangle.front].is_blocker;
        triangle.front = row_of(triangle.front);
        if (triangle.back != no_patch) {
            triangle.back = row_of(triangle.back);
        } else if (only_shades) {
            triangle.back = no_row();
        }
    }
    if (map.sensors && !map.sensors->empty()) add_squares(*map.sensors);
    geometry.tree = BoxTree::of_triangles(geometry.mesh);
    if (painted_triangles().empty()) fail(ErrorCode::bad_input, "no row has an area to show");
    geometry.size = std::max(scene.geometry.size, glm::length(geometry.tree.bounds().size()));
}

void PaintedScene::add_squares(std::span<const Sensor> sensors) {
    const double half = spacing_of(sensors, scene.geometry.size) / 2;
    const Vec up = scene.up_vector();
    for (std::uint32_t row = 0; row < sensors.size(); ++row) {
        const Vec normal = unit_normal(sensors[row]);
        const Vec across =
            std::abs(glm::dot(normal, up)) > 0.7 ? glm::cross(normal, Vec(1, 0, 0)) : glm::cross(up, normal);
        const Vec u = half * glm::normalize(across);
        const Vec v = glm::cross(normal, u);
        // Just clear of a face that it may lie on.
        const Vec middle = to_vec(sensors[row].position) - geometry.origin +
                           std::max(half / 50, 2e-6 * scene.geometry.size) * normal;
        const std::uint32_t first = to_index(geometry.mesh.vertices.size());
        for (const Vec& corner : {-u - v, u - v, u + v, v - u}) geometry.mesh.add_vertex(middle + corner);
        geometry.mesh.triangles.push_back({{first, first + 1, first + 2}, row});
        geometry.mesh.triangles.push_back({{first, first + 2, first + 3}, row});
    }
}

io::Paint PaintedScene::paint_of(std::uint32_t row, const Vec& normal) const {
    if (row < no_row()) return io::paint_for(share_of(row));
    return io::Paint(185 + 35 * glm::dot(normal, scene.up_vector()) + 15 * normal.x);
}

std::vector<std::uint32_t> PaintedScene::painted_triangles() const {
    std::vector<std::uint32_t> painted;
    for (std::uint32_t i = 0; i < geometry.mesh.triangles.size(); ++i) {
        if (std::min(geometry.mesh.triangles[i].front, geometry.mesh.triangles[i].back) < no_row())
            painted.push_back(i);
    }
    return painted;
}

}  // namespace nusselt::maps
