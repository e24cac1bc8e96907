#include "scene/grouping.hpp"

#include <numeric>

namespace nusselt {

namespace {

std::size_t key_of(const SceneData& scene, std::size_t patch, GroupBy by) {
    const std::uint32_t face = scene.geometry.patches[patch].face;
    switch (by) {
        case GroupBy::face: return scene.whole_face(face);
        case GroupBy::object: return scene.objects.of_face[face];
        case GroupBy::material: return scene.materials.of_face[face];
        case GroupBy::patch: break;
    }
    return patch;
}

}  // namespace

Grouping::Grouping(const SceneData& scene, GroupBy by)
    : groups_(scene.geometry.patches.size(), no_group), starts_{0} {
    // There are no more faces, objects or materials than patches.
    std::vector<std::uint32_t> group_of_key(2 * groups_.size(), no_group);
    for (std::size_t p = 0; p < groups_.size(); ++p) {
        const Patch& patch = scene.geometry.patches[p];
        if (patch.is_blocker) continue;
        std::uint32_t& group = group_of_key[2 * key_of(scene, p, by) + (patch.is_back ? 1 : 0)];
        if (group == no_group) {
            group = to_index(size());
            starts_.push_back(0);
        }
        groups_[p] = group;
        ++starts_[group + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    std::vector<std::size_t> next = starts_;
    for (std::size_t p = 0; p < groups_.size(); ++p) {
        if (groups_[p] != no_group) members_[next[groups_[p]]++] = to_index(p);
    }
}

}  // namespace nusselt
