#include "geometry/box_tree.hpp"

#include <bit>

namespace nusselt {

namespace {
constexpr std::size_t min_task_items = 8192;
}

BoxTree::BoxTree(std::span<const Box> boxes)
    : nodes_(2 * std::bit_ceil(divide_up(boxes.size(), leaf_size))), order_(boxes.size()) {
    std::vector<Item> items(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) items[i] = {boxes[i].centre(), to_index(i)};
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

void BoxTree::build(std::size_t node, std::span<Item> items, std::span<const Box> boxes) {
    if (items.size() <= leaf_size) {
        for (const Item& item : items) nodes_[node].add(boxes[item.index]);
        return;
    }
    Box centres;
    for (const Item& item : items) centres.add(item.centre);
    const int axis = largest_axis(centres.size());
    const std::size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                     [axis](const Item& a, const Item& b) { return a.centre[axis] < b.centre[axis]; });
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
