#include "geometry/box_tree.hpp"

#include <bit>

namespace nusselt {

namespace {
constexpr std::size_t min_task_items = 8192;
}

BoxTree::BoxTree(std::span<const Box> boxes, std::span<const Vec> centres)
    : leaf_size_(centres.empty() ? 4 : 1),
      nodes_(2 * std::bit_ceil(divide_up(boxes.size(), leaf_size_))),
      order_(boxes.size()) {
    std::vector<Item> items(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i)
        items[i] = {centres.empty() ? boxes[i].centre() : centres[i], to_index(i)};
#pragma omp parallel if (boxes.size() > min_task_items)
#pragma omp single
    build(1, items, boxes);
    std::transform(items.begin(), items.end(), order_.begin(), [](const Item& item) { return item.index; });
}

BoxTree BoxTree::of_triangles(const TriangleMesh& mesh) {
    std::vector<Box> boxes;
    boxes.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) boxes.push_back(Box::around(mesh.points(triangle)));
    return BoxTree(boxes);
}

void BoxTree::refit(const TriangleMesh& mesh, std::span<const Triangle> triangles) {
#pragma omp parallel if (order_.size() > min_task_items)
#pragma omp single
    refit(1, order_, mesh, triangles);
}

void BoxTree::refit(std::size_t node, std::span<const std::uint32_t> items, const TriangleMesh& mesh,
                    std::span<const Triangle> triangles) {
    nodes_[node] = {};
    if (items.size() <= leaf_size_) {
        for (const std::uint32_t item : items) nodes_[node].add(Box::around(mesh.points(triangles[item])));
        return;
    }
    const std::size_t half = items.size() / 2;
    if (items.size() > min_task_items) {
#pragma omp task shared(mesh)
        refit(2 * node, items.first(half), mesh, triangles);
        refit(2 * node + 1, items.subspan(half), mesh, triangles);
#pragma omp taskwait
    } else {
        refit(2 * node, items.first(half), mesh, triangles);
        refit(2 * node + 1, items.subspan(half), mesh, triangles);
    }
    nodes_[node] = nodes_[2 * node];
    nodes_[node].add(nodes_[2 * node + 1]);
}

void BoxTree::build(std::size_t node, std::span<Item> items, std::span<const Box> boxes) {
    if (items.size() <= leaf_size_) {
        for (const Item& item : items) nodes_[node].add(boxes[item.index]);
        return;
    }
    Box centres;
    for (const Item& item : items) centres.add(item.centre);
    const int axis = largest_axis(centres.size());
    const std::size_t half = items.size() / 2;
    const auto precedes = [axis](const Item& a, const Item& b) { return a.centre[axis] < b.centre[axis]; };
    leaf_size_ == 1 ? std::stable_sort(items.begin(), items.end(), precedes)
                    : std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half),
                                       items.end(), precedes);
    if (items.size() > min_task_items) {
#pragma omp task
        build(2 * node, items.first(half), boxes);
        build(2 * node + 1, items.subspan(half), boxes);
#pragma omp taskwait
    } else {
        build(2 * node, items.first(half), boxes);
        build(2 * node + 1, items.subspan(half), boxes);
    }
    nodes_[node] = nodes_[2 * node];
    nodes_[node].add(nodes_[2 * node + 1]);
}

}  // namespace nusselt
