#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace nusselt::io {

/// Which nodes of a mesh hang together.
class NodeSets {
public:
    explicit NodeSets(std::size_t node_count) : leaders_(node_count) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
    }

    void join(std::span<const std::uint32_t> nodes) {
        for (const std::uint32_t node : nodes) leaders_[leader_of(node)] = leader_of(nodes[0]);
    }

    /// The same node for all of a set.
    std::uint32_t leader_of(std::uint32_t node) {
        while (leaders_[node] != node) node = leaders_[node] = leaders_[leaders_[node]];
        return node;
    }

private:
    std::vector<std::uint32_t> leaders_;
};

}  // namespace nusselt::io
