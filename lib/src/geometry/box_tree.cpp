// Items are sorted along Morton's curve, and a node is split where their codes first differ, after Lauterbach
// et al., "Fast BVH construction on GPUs" (2009).
#include "geometry/box_tree.hpp"

#include "geometry/sorting.hpp"

namespace nusselt {

namespace {

constexpr std::size_t max_leaf_items = 4;
// A subtree of so many items is one thread's work.
constexpr std::size_t max_task_items = 4096;
constexpr int morton_bits = 21;

// Puts two zeros between each two bits.
std::uint64_t spread_bits(std::uint64_t bits) {
    static constexpr auto of_seven = [] {
        std::array<std::uint64_t, 128> table{};
        for (std::size_t i = 1; i < table.size(); ++i) table[i] = table[i / 2] << 3 | i % 2;
        return table;
    }();
    return of_seven[bits & 127] | of_seven[bits >> 7 & 127] << 21 | of_seven[bits >> 14 & 127] << 42;
}

class MortonGrid {
public:
    explicit MortonGrid(const Box& bounds) : low_(bounds.low) {
        const double side = bounds.size()[largest_axis(bounds.size())];
        if (side > 1e-300) scale_ = ((1 << morton_bits) - 1) / side;
    }

    [[nodiscard]] std::uint64_t code_of(const Vec& point) const {
        const glm::ivec3 cell((point - low_) * scale_);
        return spread_bits(cell.x) << 2 | spread_bits(cell.y) << 1 | spread_bits(cell.z);
    }

private:
    Vec low_;
    double scale_ = 0;
};

void sort_by_medians(std::span<std::uint32_t> items, std::span<const Vec> centres) {
    if (items.size() <= 1) return;
    Box bounds;
    for (const std::uint32_t item : items) bounds.add(centres[item]);
    const int axis = largest_axis(bounds.size());
    std::stable_sort(items.begin(), items.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return centres[a][axis] < centres[b][axis]; });
#pragma omp task if (items.size() > max_task_items)
    sort_by_medians(items.first(items.size() / 2), centres);
    sort_by_medians(items.subspan(items.size() / 2), centres);
}

// A node before it has a box.
struct Branch {
    std::uint32_t first;
    std::uint32_t next;
};

template <typename Split>
void add_branches(std::size_t first, std::size_t end, std::size_t leaf_size, const Split& split,
                  std::vector<Branch>& branches) {
    const std::size_t own = branches.size();
    branches.push_back({to_index(first), 0});
    if (end - first > leaf_size) {
        const std::size_t middle = split(first, end);
        add_branches(first, middle, leaf_size, split, branches);
        add_branches(middle, end, leaf_size, split, branches);
    }
    branches[own].next = to_index(branches.size());
}

}  // namespace

template <typename Split>
void BoxTree::lay_out(std::size_t leaf_size, const Split& split) {
    if (order_.empty()) return;
    std::vector<Branch> top;
    add_branches(0, order_.size(), max_task_items, split, top);
    top.push_back({to_index(order_.size()), 0});
    std::vector<std::vector<Branch>> parts(top.size() - 1);
    const auto grow = [&](std::size_t i) {
        std::vector<Branch> branches;
        if (top[i].next == i + 1) add_branches(top[i].first, top[i + 1].first, leaf_size, split, branches);
        parts[i] = std::move(branches);
    };
    parallel_for(parts.size(), grow, 1);

    std::vector<std::uint32_t> places{0};
    for (const auto& subtree : parts)
        places.push_back(places.back() + to_index(std::max<std::size_t>(subtree.size(), 1)));
    nodes_.resize(places.back() + 1);
    nodes_.back() = {{}, to_index(order_.size()), places.back()};
    const auto place = [&](std::size_t i) {
        Node* node = &nodes_[places[i]];
        *node = {{}, top[i].first, places[top[i].next]};
        for (const Branch& branch : parts[i]) *node++ = {{}, branch.first, places[i] + branch.next};
    };
    parallel_for(parts.size(), place, 1);
}

template <typename BoxOf>
void BoxTree::fit(const BoxOf& item_box) {
    const auto fit_node = [&](std::size_t node) {
        Box box;
        if (nodes_[node].next == node + 1) {
            for (const std::uint32_t item : items_of(node)) box.add(item_box(item));
        } else {
            box = nodes_[node + 1].box;
            box.add(nodes_[nodes_[node + 1].next].box);
        }
        nodes_[node].box = box;
    };
    std::vector<std::size_t> top;
    std::vector<std::size_t> parts;
    for (std::size_t node = 0; node + 1 < nodes_.size();) {
        const bool is_small = items_of(node).size() <= max_task_items;
        (is_small ? parts : top).push_back(node);
        node = is_small ? nodes_[node].next : node + 1;
    }
    const auto fit_subtree = [&](std::size_t i) {
        for (std::size_t node = nodes_[parts[i]].next; node > parts[i]; --node) fit_node(node - 1);
    };
    parallel_for(parts.size(), fit_subtree, 1);
    std::for_each(top.rbegin(), top.rend(), fit_node);
}

template <typename BoxOf>
void BoxTree::build(std::size_t count, const BoxOf& item_box) {
    if (count == 0) return;
    const MortonGrid grid(bounds_of(count, item_box));
    RawVector<KeyedIndex> codes(count);
    parallel_for(count, [&](std::size_t i) { codes[i] = {grid.code_of(item_box(i).centre()), to_index(i)}; });
    sort_by_key(codes);
    order_.resize(count);
    parallel_for(count, [&](std::size_t i) { order_[i] = codes[i].index; });
    lay_out(max_leaf_items, [&](std::size_t first, std::size_t end) -> std::size_t {
        const std::uint64_t bit = std::bit_floor(codes[first].key ^ codes[end - 1].key);
        if (bit == 0) return (first + end) / 2;
        const auto is_below = [bit](const KeyedIndex& code) { return (code.key & bit) == 0; };
        return std::partition_point(codes.data() + first, codes.data() + end, is_below) - codes.data();
    });
    fit(item_box);
}

BoxTree::BoxTree(std::span<const Box> boxes) {
    build(boxes.size(), [&](std::size_t i) { return boxes[i]; });
}

BoxTree::BoxTree(std::span<const Box> boxes, std::span<const Vec> centres) : order_(boxes.size()) {
    std::iota(order_.begin(), order_.end(), 0);
#pragma omp parallel if (boxes.size() > max_task_items)
#pragma omp single
    sort_by_medians(order_, centres);
    lay_out(1, [](std::size_t first, std::size_t end) { return (first + end) / 2; });
    fit([&](std::size_t i) { return boxes[i]; });
}

BoxTree BoxTree::of_triangles(const TriangleMesh& mesh) {
    BoxTree tree;
    tree.build(mesh.triangles.size(),
               [&](std::size_t i) { return Box::around(mesh.points(mesh.triangles[i])); });
    return tree;
}

BoxTree BoxTree::of_points(std::span<const Vec> points, std::span<const std::uint32_t> listed) {
    BoxTree tree;
    tree.build(listed.size(), [&](std::size_t i) { return Box{points[listed[i]], points[listed[i]]}; });
    parallel_for(listed.size(), [&](std::size_t i) { tree.order_[i] = listed[tree.order_[i]]; });
    return tree;
}

void BoxTree::refit(const TriangleMesh& mesh, std::span<const Triangle> triangles) {
    fit([&](std::size_t i) { return Box::around(mesh.points(triangles[i])); });
}

bool BoxTree::list_near(const Box& box, std::size_t max_nodes, std::vector<std::uint32_t>& items) const {
    items.clear();
    std::size_t entered = 0;
    search([&](const Box& node) { return node.overlaps(box) && ++entered <= max_nodes; },
           [&](std::uint32_t item) { items.push_back(item); });
    return entered <= max_nodes;
}

std::vector<std::size_t> BoxTree::subtrees(std::size_t max_items, std::size_t root) const {
    std::vector<std::size_t> found;
    for (std::size_t node = root; !nodes_.empty() && node < nodes_[root].next;) {
        const bool is_small = items_of(node).size() <= max_items || nodes_[node].next == node + 1;
        if (is_small) found.push_back(node);
        node = is_small ? nodes_[node].next : node + 1;
    }
    return found;
}

}  // namespace nusselt
