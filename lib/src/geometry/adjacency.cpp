#include "geometry/adjacency.hpp"

#include "geometry/sorting.hpp"

namespace nusselt {

std::vector<std::uint32_t> pair_sides(const TriangleMesh& mesh) {
    const std::size_t count = 3 * mesh.triangles.size();
    Buckets by_lower_end(mesh.vertices.size(), count, [&](std::size_t side) {
        const auto [a, b] = ends_of(mesh, to_index(side));
        return std::min(a, b);
    });
    auto partners = vector_in_parallel<std::uint32_t>(count);
    for_each_chunk(mesh.vertices.size(), default_chunk_size, [&](const Chunk& chunk) {
        // The higher end, and the side.
        std::vector<std::pair<std::uint32_t, std::uint32_t>> sides;
        for (std::size_t vertex = chunk.first; vertex < chunk.end; ++vertex) {
            sides.clear();
            for (const std::uint32_t side : by_lower_end[vertex]) {
                const auto [a, b] = ends_of(mesh, side);
                sides.emplace_back(std::max(a, b), side);
            }
            std::sort(sides.begin(), sides.end());
            for (auto edge = sides.begin(); edge != sides.end();) {
                const auto next = std::find_if(edge, sides.end(),
                                               [&](const auto& other) { return other.first != edge->first; });
                if (next - edge == 2) {
                    partners[edge[0].second] = edge[1].second;
                    partners[edge[1].second] = edge[0].second;
                } else {
                    std::for_each(edge, next, [&](const auto& side) {
                        partners[side.second] = next - edge == 1 ? open_side : crowded_side;
                    });
                }
                edge = next;
            }
        }
    });
    return partners;
}

}  // namespace nusselt
