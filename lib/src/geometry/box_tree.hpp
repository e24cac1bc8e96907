#pragma once

#include "geometry/triangle_mesh.hpp"

#include <span>

namespace nusselt {

/// A bounding volume hierarchy for finding what lies near something.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(std::span<const Box> boxes) : BoxTree(boxes, {}) {}
    /// With one item to a leaf, sorted by these centres. Items whose centres tie keep their order.
    BoxTree(std::span<const Box> boxes, std::span<const Vec> centres);
    static BoxTree of_triangles(const TriangleMesh& mesh);

    /// Fits the boxes to these triangles, which are its items and have moved.
    void refit(const TriangleMesh& mesh, std::span<const Triangle> triangles);

    /// Calls `visit(item)` for the items of each leaf whose boxes, from the root down, satisfy `enter(box)`.
    template <typename Enter, typename Visit>
    void search(const Enter& enter, const Visit& visit) const {
        if (!order_.empty()) search(1, 0, order_.size(), enter, visit);
    }

    /// Visits every item that overlaps `box`, and some that are only close to it.
    template <typename Visit>
    void search_box(const Box& box, const Visit& visit) const {
        search([&](const Box& node) { return node.overlaps(box); }, visit);
    }

    /// Calls `visit(box, items)` for each node, depth first.
    template <typename Visit>
    void for_each_node(const Visit& visit, std::size_t node = 1,
                       std::span<const std::uint32_t> items = {}) const {
        if (node == 1) items = order_;
        if (!items.empty()) visit(nodes_[node], items);
        if (items.size() <= leaf_size_) return;
        for_each_node(visit, 2 * node, items.first(items.size() / 2));
        for_each_node(visit, 2 * node + 1, items.subspan(items.size() / 2));
    }

    [[nodiscard]] Box bounds() const { return order_.empty() ? Box{} : nodes_[1]; }

    /// The items, with neighbours in space close together.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

private:
    struct Item {
        Vec centre;
        std::uint32_t index;
    };

    void build(std::size_t node, std::span<Item> items, std::span<const Box> boxes);
    void refit(std::size_t node, std::span<const std::uint32_t> items, const TriangleMesh& mesh,
               std::span<const Triangle> triangles);

    template <typename Enter, typename Visit>
    void search(std::size_t node, std::size_t first, std::size_t count, const Enter& enter,
                const Visit& visit) const {
        if (!enter(nodes_[node])) return;
        if (count <= leaf_size_) {
            for (std::size_t i = first; i < first + count; ++i) visit(order_[i]);
            return;
        }
        search(2 * node, first, count / 2, enter, visit);
        search(2 * node + 1, first + count / 2, count - count / 2, enter, visit);
    }

    std::size_t leaf_size_ = 4;
    std::vector<Box> nodes_;  // Node n has the children 2n and 2n + 1, with half of its items each.
    std::vector<std::uint32_t> order_;
};

}  // namespace nusselt
