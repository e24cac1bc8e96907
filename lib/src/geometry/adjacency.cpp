#include "geometry/adjacency.hpp"

#include <numeric>

namespace nusselt {

std::vector<std::uint32_t> pair_sides(const TriangleMesh& mesh) {
    const std::uint32_t count = to_index(3 * mesh.triangles.size());
    std::vector<std::uint32_t> starts(mesh.vertices.size() + 2);
    for (std::uint32_t side = 0; side < count; ++side) {
        const auto [a, b] = ends_of(mesh, side);
        ++starts[std::min(a, b) + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> by_vertex(count);
    for (std::uint32_t side = 0; side < count; ++side) {
        const auto [a, b] = ends_of(mesh, side);
        by_vertex[starts[std::min(a, b) + 1]++] = {std::max(a, b), side};
    }

    std::vector<std::uint32_t> partners(count, crowded_side);
#pragma omp parallel for if (count > 65536)
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        const auto end = by_vertex.begin() + starts[vertex + 1];
        std::sort(by_vertex.begin() + starts[vertex], end);
        for (auto edge = by_vertex.begin() + starts[vertex]; edge != end;) {
            const auto next =
                std::find_if(edge, end, [&](const auto& other) { return other.first != edge->first; });
            if (next - edge == 1) partners[edge->second] = open_side;
            if (next - edge == 2) {
                partners[edge[0].second] = edge[1].second;
                partners[edge[1].second] = edge[0].second;
            }
            edge = next;
        }
    }
    return partners;
}

}  // namespace nusselt
