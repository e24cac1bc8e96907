#pragma once

#include "base/parallel.hpp"
#include "geometry/triangle_mesh.hpp"

#include <span>

namespace nusselt {

/// The box around `item_box(i)` for each i.
template <typename BoxOf>
Box bounds_of(std::size_t count, const BoxOf& item_box) {
    const auto add_chunk = [&](const Chunk& chunk, std::vector<Box>& out) {
        Box own;
        for (std::size_t i = chunk.first; i < chunk.end; ++i) own.add(item_box(i));
        out.push_back(own);
    };
    Box bounds;
    for (const Box& box : collect_chunks<Box>(count, default_chunk_size, add_chunk)) bounds.add(box);
    return bounds;
}

/// A bounding volume hierarchy for finding what lies near something.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(std::span<const Box> boxes);
    /// Balanced, with one item to a leaf, sorted by these centres. Items whose centres tie keep their order.
    BoxTree(std::span<const Box> boxes, std::span<const Vec> centres);
    static BoxTree of_triangles(const TriangleMesh& mesh);
    /// Its items are those of the points that are listed.
    static BoxTree of_points(std::span<const Vec> points, std::span<const std::uint32_t> listed);

    /// Fits the boxes to these triangles, which are its items and have moved.
    void refit(const TriangleMesh& mesh, std::span<const Triangle> triangles);

    /// Calls `visit(item)` for the items of each leaf whose boxes, from the root down, satisfy `enter(box)`.
    template <typename Enter, typename Visit>
    void search(const Enter& enter, const Visit& visit) const {
        for (std::size_t node = 0; node + 1 < nodes_.size();) {
            if (!enter(nodes_[node].box)) {
                node = nodes_[node].next;
                continue;
            }
            // Only for a leaf does the following node begin at another item.
            for (std::size_t i = nodes_[node].first; i < nodes_[node + 1].first; ++i) visit(order_[i]);
            ++node;
        }
    }

    /// Visits every item that overlaps `box`, and some that are only close to it.
    template <typename Visit>
    void search_box(const Box& box, const Visit& visit) const {
        search([&](const Box& node) { return node.overlaps(box); }, visit);
    }

    /// Lists what search_box() would visit. Gives up, and returns false, after entering `max_nodes`.
    bool list_near(const Box& box, std::size_t max_nodes, std::vector<std::uint32_t>& items) const;

    /// Calls `visit(box, items)` for each node, depth first.
    template <typename Visit>
    void for_each_node(const Visit& visit) const {
        for (std::size_t node = 0; node + 1 < nodes_.size(); ++node) visit(nodes_[node].box, items_of(node));
    }

    /// The roots of the largest subtrees that have at most so many items, or are leaves.
    [[nodiscard]] std::vector<std::size_t> subtrees(std::size_t max_items, std::size_t root = 0) const;
    [[nodiscard]] const Box& box_of(std::size_t node) const { return nodes_[node].box; }
    [[nodiscard]] std::span<const std::uint32_t> items_of(std::size_t node) const {
        return {order_.data() + nodes_[node].first, order_.data() + nodes_[nodes_[node].next].first};
    }

    [[nodiscard]] Box bounds() const { return order_.empty() ? Box{} : nodes_[0].box; }

    /// The items, with neighbours in space close together.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

private:
    struct Node {
        Box box;
        std::uint32_t first;  // Its first item in the order.
        std::uint32_t next;   // The node after its subtree.
    };

    template <typename BoxOf>
    void build(std::size_t count, const BoxOf& item_box);
    template <typename Split>
    void lay_out(std::size_t leaf_size, const Split& split);
    template <typename BoxOf>
    void fit(const BoxOf& item_box);

    RawVector<Node> nodes_;  // Depth first, and one more that marks the end.
    RawVector<std::uint32_t> order_;
};

}  // namespace nusselt
