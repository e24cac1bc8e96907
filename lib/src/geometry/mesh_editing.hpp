// How several threads change one mesh: each notes its own changes, which are then made in order.
#pragma once

#include "geometry/triangle_mesh.hpp"

#include <span>

namespace nusselt {

/// The vertices of a mesh, and after them those that one thread adds.
class VertexPool {
public:
    VertexPool() = default;
    explicit VertexPool(std::span<const Vec> shared) : shared_(shared) {}

    [[nodiscard]] std::size_t size() const { return shared_.size() + added_.size(); }
    const Vec& operator[](std::size_t vertex) const {
        return vertex < shared_.size() ? shared_[vertex] : added_[vertex - shared_.size()];
    }
    [[nodiscard]] TrianglePoints points(const Corners& corners) const {
        return {(*this)[corners[0]], (*this)[corners[1]], (*this)[corners[2]]};
    }

    std::uint32_t add(const Vec& position) {
        added_.push_back(position);
        return to_index(size() - 1);
    }

    /// Changes numbers in the pool to those in the mesh, after merge().
    void renumber(std::span<std::uint32_t> vertices) const {
        for (std::uint32_t& vertex : vertices) vertex += vertex < shared_.size() ? 0 : shift_;
    }

    /// Appends what each pool has added to the vertices that they share. Only renumber() may follow.
    static void merge(std::span<VertexPool* const> pools, std::vector<Vec>& shared);

private:
    std::span<const Vec> shared_;
    std::vector<Vec> added_;
    std::uint32_t shift_ = 0;
};

struct Replacement {
    std::uint32_t triangle = 0;
    std::vector<Triangle> pieces{};
};

/// Puts the pieces where their triangles were. `replacements` is in the order of those.
void replace_triangles(TriangleMesh& mesh, std::span<const Replacement> replacements);

}  // namespace nusselt
