#include "geometry/fans.hpp"

#include <numeric>

namespace nusselt {

namespace {

// Around a vertex of very many faces, each is compared with so many before it.
constexpr std::size_t max_comparisons = 16;

// An owner, and the number of one of its corners.
using Incidence = std::pair<std::uint32_t, std::uint32_t>;

// Gives each incidence the place of the first one in its fan. They are sorted.
void join_around(std::uint32_t vertex, std::span<const Incidence> around, const Fans::Joins& joins,
                 std::span<std::uint32_t> leaders) {
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t i) {
        while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
        return to_index(i);
    };
    const auto repeats = [&](std::size_t i) { return i > 0 && around[i].first == around[i - 1].first; };
    for (std::size_t i = 1; i < around.size(); ++i) {
        if (repeats(i)) leaders[i] = leader_of(i - 1);
        for (std::size_t j = i - std::min(i, max_comparisons); j < i && !repeats(i); ++j) {
            const auto [low, high] = std::minmax({leader_of(i), leader_of(j)});
            if (low != high && !repeats(j) && joins(vertex, around[i].first, around[j].first))
                leaders[high] = low;
        }
    }
    for (std::size_t i = 0; i < around.size(); ++i) leaders[i] = leader_of(i);
}

}  // namespace

Fans::Fans(const TriangleMesh& mesh, const OwnerOf& owner_of, const Joins& joins)
    : corner_fans_(6 * mesh.triangles.size()) {
    const auto for_each_corner = [&](const auto& visit) {
        for (std::uint32_t side = 0; side < 2 * mesh.triangles.size(); ++side) {
            const std::uint32_t owner = owner_of(side / 2, side % 2 == 1);
            for (std::uint32_t i = 0; i < 3 && owner != no_patch; ++i)
                visit(mesh.triangles[side / 2].corners[i], Incidence{owner, 3 * side + i});
        }
    };
    std::vector<std::size_t> starts(mesh.vertices.size() + 2);
    for_each_corner([&](std::uint32_t vertex, Incidence /*incidence*/) { ++starts[vertex + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Incidence> incidences(starts.back());
    for_each_corner(
        [&](std::uint32_t vertex, Incidence incidence) { incidences[starts[vertex + 1]++] = incidence; });

    std::vector<std::uint32_t> leaders(incidences.size());
#pragma omp parallel for schedule(dynamic, 1024)
    for (std::uint32_t vertex = 0; vertex < to_index(mesh.vertices.size()); ++vertex) {
        const auto around =
            std::span(incidences).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
        std::sort(around.begin(), around.end());
        join_around(vertex, around, joins, std::span(leaders).subspan(starts[vertex], around.size()));
    }
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        for (std::size_t i = starts[vertex]; i < starts[vertex + 1]; ++i) {
            const std::size_t leader = starts[vertex] + leaders[i];
            const auto [owner, corner] = incidences[i];
            corner_fans_[corner] = leader == i ? to_index(size_++) : corner_fans_[incidences[leader].second];
            if (i == starts[vertex] || incidences[i - 1].first != owner)
                members_.push_back({corner_fans_[corner], owner});
        }
    }
}

}  // namespace nusselt
