#include "geometry/mesh_editing.hpp"

#include "base/parallel.hpp"

namespace nusselt {

void VertexPool::merge(std::span<VertexPool* const> pools, std::vector<Vec>& shared) {
    const std::size_t before = shared.size();
    std::size_t added = 0;
    for (VertexPool* pool : pools) {
        pool->shift_ = to_index(added);
        added += pool->added_.size();
    }
    resize_in_parallel(shared, before + added);
    const auto append = [&](std::size_t i) {
        const std::vector<Vec> own = std::move(pools[i]->added_);
        std::copy(own.begin(), own.end(), shared.data() + before + pools[i]->shift_);
    };
    parallel_for(pools.size(), append, added > default_chunk_size ? 1 : pools.size() + 1);
}

void replace_triangles(TriangleMesh& mesh, std::span<const Replacement> replacements) {
    if (replacements.empty()) return;
    std::vector<std::size_t> pieces_before{0};
    for (const Replacement& replacement : replacements)
        pieces_before.push_back(pieces_before.back() + replacement.pieces.size());
    auto result =
        vector_in_parallel<Triangle>(mesh.triangles.size() + pieces_before.back() - replacements.size());
    for_each_chunk(mesh.triangles.size(), default_chunk_size, [&](const Chunk& chunk) {
        const auto is_earlier = [&](const Replacement& other) { return other.triangle < chunk.first; };
        auto next = std::partition_point(replacements.begin(), replacements.end(), is_earlier);
        const std::size_t earlier = next - replacements.begin();
        Triangle* out = result.data() + (chunk.first + pieces_before[earlier] - earlier);
        for (std::size_t t = chunk.first; t < chunk.end; ++t) {
            if (next != replacements.end() && next->triangle == t) {
                out = std::copy(next->pieces.begin(), next->pieces.end(), out);
                ++next;
            } else {
                *out++ = mesh.triangles[t];
            }
        }
    });
    mesh.triangles = std::move(result);
}

}  // namespace nusselt
