#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

/// Which patches make up each row, in the order of their first appearance.
class Grouping {
public:
    static constexpr std::uint32_t no_group = 0xFFFFFFFF;

    Grouping(const SceneData& scene, GroupBy by);

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    /// Blockers have no group.
    [[nodiscard]] std::uint32_t group_of(std::size_t patch) const { return groups_[patch]; }
    [[nodiscard]] std::span<const std::uint32_t> patches_of(std::size_t group) const {
        return std::span(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }

private:
    std::vector<std::uint32_t> groups_;
    std::vector<std::uint32_t> members_;
    std::vector<std::size_t> starts_;
};

}  // namespace nusselt
