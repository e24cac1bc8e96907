#include "geometry/shells.hpp"

#include <numeric>

namespace nusselt {

namespace {

// Side s of triangle t is number 3 t + s.
constexpr std::uint32_t open_side = 0xFFFFFFFF;
constexpr std::uint32_t crowded_side = 0xFFFFFFFE;

std::pair<std::uint32_t, std::uint32_t> ends_of(const TriangleMesh& mesh, std::uint32_t side) {
    const Corners& corners = mesh.triangles[side / 3].corners;
    return {corners[side % 3], corners[(side + 1) % 3]};
}

// For each side, the only other one on its edge.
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

class ShellFinder {
public:
    explicit ShellFinder(const Geometry& geometry)
        : geometry_(geometry),
          mesh_(geometry.mesh),
          partners_(pair_sides(mesh_)),
          windings_(mesh_.triangles.size()) {}

    std::vector<Shell> run() {
        std::vector<Shell> shells;
        for (std::uint32_t triangle = 0; triangle < windings_.size(); ++triangle) {
            if (windings_[triangle] == 0 && is_one_sided(triangle)) shells.push_back(grow_from(triangle));
        }
        std::stable_sort(shells.begin(), shells.end(),
                         [](const Shell& a, const Shell& b) { return a.area > b.area; });
        return shells;
    }

private:
    [[nodiscard]] bool is_one_sided(std::uint32_t index) const {
        const Triangle& triangle = mesh_.triangles[index];
        return triangle.back == no_patch && !geometry_.patches[triangle.front].is_blocker;
    }

    Shell grow_from(std::uint32_t seed) {
        Shell shell{{seed}, {}, {}};
        windings_[seed] = 1;
        double agreeing_area = 0;
        for (std::size_t next = 0; next < shell.triangles.size(); ++next) {
            const std::uint32_t triangle = shell.triangles[next];
            const TrianglePoints points = mesh_.points(mesh_.triangles[triangle]);
            const double area = glm::length(area_vector(points));
            shell.area += area;
            agreeing_area += windings_[triangle] * area;
            shell.volume += windings_[triangle] * glm::dot(points[0], area_vector(points)) / 3;
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) cross(side, shell);
        }
        const int usual = agreeing_area < -1e-9 * shell.area ? -1 : 1;
        shell.volume *= usual;
        std::copy_if(shell.triangles.begin(), shell.triangles.end(), std::back_inserter(shell.flipped),
                     [&](std::uint32_t triangle) { return windings_[triangle] != usual; });
        return shell;
    }

    void cross(std::uint32_t side, Shell& shell) {
        const std::uint32_t partner = partners_[side];
        const auto [from, to] = ends_of(mesh_, side);
        if (partner == open_side)
            shell.open_edges.emplace_back(side / 3, (mesh_.vertices[from] + mesh_.vertices[to]) / 2.0);
        if (partner >= crowded_side || !is_one_sided(partner / 3)) {
            shell.is_closed = false;
        } else if (windings_[partner / 3] == 0) {
            const bool agrees = ends_of(mesh_, partner).first == to;
            windings_[partner / 3] = agrees ? windings_[side / 3] : -windings_[side / 3];
            shell.triangles.push_back(partner / 3);
        }
    }

    const Geometry& geometry_;
    const TriangleMesh& mesh_;
    std::vector<std::uint32_t> partners_;
    std::vector<int> windings_;  // Whether each agrees with its shell's first triangle; 0 until it is met.
};

}  // namespace

std::vector<Shell> find_shells(const Geometry& geometry) {
    return ShellFinder(geometry).run();
}

}  // namespace nusselt
