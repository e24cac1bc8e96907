#include "geometry/shells.hpp"

#include "geometry/adjacency.hpp"

namespace nusselt {

namespace {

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
        const int majority = agreeing_area < -1e-9 * shell.area ? -1 : 1;
        shell.volume *= majority;
        std::copy_if(shell.triangles.begin(), shell.triangles.end(), std::back_inserter(shell.flipped),
                     [&](std::uint32_t triangle) { return windings_[triangle] != majority; });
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
            const bool agrees = run_opposite(mesh_, side, partner);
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
