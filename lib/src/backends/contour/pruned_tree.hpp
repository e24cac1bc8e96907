#pragma once

#include "backends/contour/pair_kernels.hpp"

namespace nusselt::contour {

namespace {  // NOLINT(cert-dcl59-cpp): as the kernels that it uses

/// The tree of blockers, without those that can hide nothing from one source. The rest keep their order.
class PrunedTree {
public:
    /// The arguments must outlive it.
    PrunedTree(const World& world, const Facet& source) : world_(world), source_(source) {
        load_polygon(world, &source, Vec(0), &outline_);
        if (world.node_count > 0) add(0);
        // Children were added before their parents, and the second first.
        std::ranges::reverse(nodes_);
        for (std::uint32_t place = 0; place < nodes_.size(); ++place) nodes_[place].after += place;
    }

    [[nodiscard]] World world() const {
        return {world_.points, world_.blockers, nodes_.data(), to_index(nodes_.size()), world_.sobol};
    }

private:
    [[nodiscard]] bool is_faced(const Facet& blocker) const {
        const Span over = heights_of(&outline_, vec_at(blocker.normal), blocker.offset);
        return ((blocker.slot & 1U) != 0 && over.high > 0) || ((blocker.slot & 2U) != 0 && over.low < 0);
    }

    // Returns how many nodes it added.
    std::uint32_t add(std::uint32_t place) {  // NOLINT(misc-no-recursion)
        Node node = world_.nodes[place];
        if (!rises_over(&node, &source_)) return 0;
        node.after = 1;
        if (node.blocker == Node::no_blocker) {
            const std::uint32_t second = add(world_.nodes[place + 1].after);
            const std::uint32_t first = add(place + 1);
            if (first == 0 || second == 0) return first + second;
            for (int i = 0; i < 6; ++i)
                node.limits[i] =
                    std::max(nodes_.back().limits[i], nodes_[nodes_.size() - 1 - first].limits[i]);
            node.after += first + second;
        } else if (!is_faced(world_.blockers[node.blocker])) {
            return 0;
        }
        return nodes_.emplace_back(node).after;
    }

    const World& world_;
    const Facet& source_;
    Polygon outline_;
    std::vector<Node> nodes_;
};

}  // namespace

}  // namespace nusselt::contour
