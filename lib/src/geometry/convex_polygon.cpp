#include "geometry/convex_polygon.hpp"

#include "geometry/patch_grid.hpp"
#include "geometry/sorting.hpp"

#include <map>
#include <numeric>

namespace nusselt {

namespace {

// `like` gives the normal and the patches.
void add_grid_parts(const PatchGrid& grid, const Outline& outline, const ConvexPolygon& like, double slack,
                    VertexPool& vertices, std::vector<ConvexPolygon>& parts) {
    const auto add = [&](std::span<const std::uint32_t> corners) {
        ConvexPolygon& part = parts.emplace_back(ConvexPolygon{{}, like.normal, like.front, like.back});
        part.corners.reserve(corners.size());
        for (const std::uint32_t corner : corners) part.corners.push_back(vertices[corner]);
    };
    grid.cut(outline, slack, vertices, [&](std::uint64_t /*rectangle*/, std::vector<Ring> rings) {
        if (simplify_if_convex(rings, like.normal, slack, vertices)) return add(rings[0]);
        for (const Corners& corners :
             triangulate(rings, Plane(vertices[rings[0][0]], like.normal), vertices)) {
            const TrianglePoints points = vertices.points(corners);
            if (2 * glm::length(area_vector(points)) > slack / 16 * longest_edge(points)) add(corners);
        }
    });
}

// Cuts the triangles that have the same patches on both sides.
class SheetCutter {
public:
    SheetCutter(const Geometry& geometry, std::uint32_t front, std::uint32_t back,
                std::span<const Corners> triangles)
        : geometry_(geometry), mesh_(geometry.mesh), triangles_(triangles), like_{{}, Vec(0), front, back} {
        for (const Corners& corners : triangles) {
            const TrianglePoints points = mesh_.points(corners);
            like_.normal += area_vector(points);
            area_ += glm::length(area_vector(points));
            bounds_.add(Box::around(points));
        }
        like_.normal = glm::normalize(like_.normal);
    }

    void cut(double spacing, std::vector<ConvexPolygon>& parts) const {
        const Patch& patch = geometry_.patches[like_.front];
        const bool only_shades = patch.is_blocker && like_.back == no_patch;
        const auto add = [&](std::span<const Vec> corners, const Vec& normal) {
            ConvexPolygon polygon{{corners.begin(), corners.end()}, normal, like_.front, like_.back};
            only_shades ? parts.push_back(std::move(polygon)) : subdivide(std::move(polygon), spacing, parts);
        };
        const auto cells = geometry_.cells_of(like_.front);
        if (cells.size() == 1 && cells[0][0] != cells[0][3] && area_ > patch.area * (1 - 1e-8))
            return add(Cell(mesh_, cells[0]).corners, like_.normal);
        const double reach = geometry_.tolerance.at(std::min(spacing, glm::length(bounds_.size())));
        if (only_shades || triangles_.size() == 1 || !is_flat(reach / 8)) {
            for (const Corners& corners : triangles_)
                add(mesh_.points(corners), glm::normalize(area_vector(mesh_.points(corners))));
            return;
        }
        VertexPool vertices(mesh_.vertices);
        const Outline outline = boundary_of(triangles_);
        add_grid_parts({outline, like_.normal, area_, spacing, vertices}, outline, like_, reach / 4, vertices,
                       parts);
    }

private:
    [[nodiscard]] bool is_flat(double limit) const {
        const Plane plane(mesh_.vertices[triangles_[0][0]], like_.normal);
        return std::all_of(triangles_.begin(), triangles_.end(), [&](const Corners& corners) {
            const TrianglePoints points = mesh_.points(corners);
            return std::all_of(points.begin(), points.end(),
                               [&](const Vec& p) { return std::abs(plane.height_of(p)) <= limit; });
        });
    }

    const Geometry& geometry_;
    const TriangleMesh& mesh_;
    std::span<const Corners> triangles_;
    ConvexPolygon like_;
    double area_ = 0;
    Box bounds_;
};

}  // namespace

double ConvexPolygon::area() const {
    double sum = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        sum += glm::length(area_vector({corners[0], corners[i - 1], corners[i]}));
    return sum;
}

Vec ConvexPolygon::middle() const {
    return std::accumulate(corners.begin(), corners.end(), Vec(0)) / static_cast<double>(corners.size());
}

double ConvexPolygon::size() const {
    Vec longest{0};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec edge = corners[(i + 1) % corners.size()] - corners[i];
        if (glm::length(edge) > glm::length(longest) * (1 + 1e-9)) longest = edge;
    }
    const Vec along = glm::normalize(longest);
    const Vec across = glm::cross(normal, along);
    Box bounds;
    for (const Vec& corner : corners) bounds.add(Vec(glm::dot(corner, along), glm::dot(corner, across), 0));
    return std::max(bounds.size().x, bounds.size().y);
}

std::vector<ConvexPolygon> polygons_of(const Geometry& geometry, double spacing) {
    const std::vector<Triangle>& triangles = geometry.mesh.triangles;
    Buckets by_front(geometry.patches.size(), triangles.size(),
                     [&](std::size_t t) { return triangles[t].front; });
    const auto cut_patch = [&](std::size_t front, std::vector<ConvexPolygon>& parts) {
        std::map<std::uint32_t, std::vector<Corners>> by_back;
        for (const std::uint32_t t : by_front[front])
            by_back[triangles[t].back].push_back(triangles[t].corners);
        for (const auto& [back, sheet] : by_back)
            SheetCutter(geometry, to_index(front), back, sheet).cut(spacing, parts);
    };
    return collect<ConvexPolygon>(geometry.patches.size(), cut_patch, 1 + geometry.patches.size() / 512);
}

std::array<ConvexPolygon, 2> split(const ConvexPolygon& polygon, const Plane& plane, double tolerance) {
    const ConvexPolygon empty{{}, polygon.normal, polygon.front, polygon.back};
    std::array parts{empty, empty};
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
        const Vec& from = polygon.corners[i];
        const Vec& to = polygon.corners[(i + 1) % polygon.corners.size()];
        const double a = plane.height_of(from);
        const double b = plane.height_of(to);
        if (a <= tolerance) parts[0].corners.push_back(from);
        if (a >= -tolerance) parts[1].corners.push_back(from);
        if (std::min(a, b) >= -tolerance || std::max(a, b) <= tolerance) continue;
        for (ConvexPolygon& part : parts) part.corners.push_back(glm::mix(from, to, a / (a - b)));
    }
    return parts;
}

void subdivide(ConvexPolygon polygon, double spacing, std::vector<ConvexPolygon>& parts) {
    if (polygon.size() <= spacing * spacing_slack) return parts.push_back(std::move(polygon));
    VertexPool vertices(polygon.corners);
    Ring ring(polygon.corners.size());
    std::iota(ring.begin(), ring.end(), 0);
    const Outline outline = outline_of({&ring, 1});
    const std::size_t before = parts.size();
    add_grid_parts({outline, polygon.normal, polygon.area(), spacing, vertices}, outline, polygon,
                   1e-7 * spacing, vertices, parts);
    if (parts.size() == before) parts.push_back(std::move(polygon));
}

}  // namespace nusselt
