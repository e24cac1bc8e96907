#include "pictures/maps/site_views.hpp"

#include "pictures/camera/camera.hpp"

#include <map>
#include <numbers>

namespace nusselt::maps {

namespace {

constexpr int site_cells = 256;
// A site is mostly empty if it fills fewer of its cells than this share.
constexpr double sparse_share = 0.01;

using SiteCell = std::pair<int, int>;

std::map<SiteCell, Triangles> sort_into_cells(const PaintedScene& painted, const Triangles& triangles) {
    const TriangleMesh& mesh = painted.geometry.mesh;
    const int north_axis = painted.scene.up == UpAxis::z ? 1 : 2;
    const double side = painted.geometry.size / site_cells;
    std::map<SiteCell, Triangles> cells;
    for (const std::uint32_t triangle : triangles) {
        const Box box = Box::around(mesh.points(mesh.triangles[triangle]));
        const glm::ivec3 low = glm::floor(box.low / side);
        const glm::ivec3 high = glm::floor(box.high / side);
        for (int x = low.x; x <= high.x; ++x) {
            for (int y = low[north_axis]; y <= high[north_axis]; ++y) cells[{x, y}];
        }
        cells[{low.x, low[north_axis]}].push_back(triangle);
    }
    return cells;
}

}  // namespace

std::vector<Triangles> groups_to_show(const PaintedScene& painted) {
    const Triangles all = painted.painted_triangles();
    std::map<SiteCell, Triangles> cells = sort_into_cells(painted, all);
    Box extent;
    for (const auto& [cell, triangles] : cells) extent.add(Vec(cell.first, cell.second, 0));
    if (static_cast<double>(cells.size()) > sparse_share * glm::dot(extent.size(), extent.size()) / 2)
        return {all};

    std::vector<Triangles> groups;
    while (!cells.empty()) {
        Triangles& group = groups.emplace_back();
        for (std::vector<SiteCell> open{cells.begin()->first}; !open.empty();) {
            const auto node = cells.extract(open.back());
            open.pop_back();
            if (node.empty()) continue;
            group.insert(group.end(), node.mapped().begin(), node.mapped().end());
            for (int i = 0; i < 9; ++i)
                open.emplace_back(node.key().first + i % 3 - 1, node.key().second + i / 3 - 1);
        }
    }
    std::stable_sort(groups.begin(), groups.end(),
                     [](const Triangles& a, const Triangles& b) { return a.size() > b.size(); });
    return groups;
}

Camera camera_on(const PaintedScene& painted, const Triangles& triangles, double aspect,
                 double field_of_view) {
    pictures::check_shape(aspect, field_of_view);
    const Vec up = painted.scene.up_vector();
    std::vector<Vec> points;
    for (const std::uint32_t triangle : triangles) {
        for (const Vec& point : painted.geometry.mesh.points(painted.geometry.mesh.triangles[triangle]))
            points.push_back(point);
    }
    const pictures::Framer framer{painted.geometry.origin, up, aspect, field_of_view, 1.06};
    std::pair<double, Camera> best{-1, {}};
    for (int turn = 0; turn < 8; ++turn) {
        const Vec forward = -glm::normalize(tangent_of(up, (turn + 0.4) * std::numbers::pi / 4) + 0.85 * up);
        const Camera camera = framer.fit(points, forward, false);
        // Roofs and ground look alike from all sides, so the walls decide.
        const Vec level = forward - glm::dot(forward, up) * up;
        double score = 1e-9 * painted.geometry.size * painted.geometry.size;
        for (const std::uint32_t number : triangles) {
            const Triangle& triangle = painted.geometry.mesh.triangles[number];
            const double facing = -glm::dot(area_vector(painted.geometry.mesh.points(triangle)), level);
            const std::uint32_t row = facing > 0 ? triangle.front : triangle.back;
            if (row < painted.no_row())
                score += std::abs(facing) * std::pow(std::clamp(painted.share_of(row), 0.0, 1.0), 2);
        }
        score /= glm::distance(to_vec(camera.position), to_vec(camera.target));
        if (score > best.first) best = {score, camera};
    }
    return best.second;
}

}  // namespace nusselt::maps
