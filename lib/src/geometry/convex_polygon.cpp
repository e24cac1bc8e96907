#include "geometry/convex_polygon.hpp"

#include <numeric>

namespace nusselt {

namespace {

struct Extent {
    Vec axis;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    [[nodiscard]] double length() const { return high - low; }
};

Extent longest_extent(const ConvexPolygon& polygon) {
    Vec longest{0};
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
        const Vec edge = polygon.corners[(i + 1) % polygon.corners.size()] - polygon.corners[i];
        if (glm::length(edge) > glm::length(longest) * (1 + 1e-9)) longest = edge;
    }
    std::array<Extent, 2> extents{
        {{glm::normalize(longest)}, {glm::normalize(glm::cross(polygon.normal, longest))}}};
    for (Extent& extent : extents) {
        for (const Vec& corner : polygon.corners) {
            extent.low = std::min(extent.low, glm::dot(corner, extent.axis));
            extent.high = std::max(extent.high, glm::dot(corner, extent.axis));
        }
    }
    return extents[extents[1].length() > extents[0].length() * (1 + 1e-9) ? 1 : 0];
}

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
    return longest_extent(*this).length();
}

std::vector<ConvexPolygon> polygons_of(const Geometry& geometry) {
    const TriangleMesh& mesh = geometry.mesh;
    // A quad stays whole if all its triangles have it in front, and the same thing behind.
    std::vector<double> matching_area(geometry.patches.size());
    std::vector<std::uint32_t> backs(geometry.patches.size());
    for (const Triangle& triangle : mesh.triangles) backs[triangle.front] = triangle.back;
    for (const Triangle& triangle : mesh.triangles) {
        if (triangle.back == backs[triangle.front])
            matching_area[triangle.front] += glm::length(area_vector(mesh.points(triangle)));
    }
    std::vector<ConvexPolygon> polygons;
    std::vector<bool> is_done(geometry.patches.size());
    for (const Triangle& triangle : mesh.triangles) {
        const std::uint32_t patch = triangle.front;
        if (is_done[patch]) continue;
        const auto cells = geometry.cells_of(patch);
        const TrianglePoints points = mesh.points(triangle);
        ConvexPolygon polygon{
            {points.begin(), points.end()}, glm::normalize(area_vector(points)), patch, triangle.back};
        if (cells.size() == 1 && cells[0][0] != cells[0][3] &&
            matching_area[patch] > geometry.patches[patch].area * (1 - 1e-8)) {
            const Cell cell(mesh, cells[0]);
            polygon.corners.assign(cell.corners.begin(), cell.corners.end());
            is_done[patch] = true;
        }
        polygons.push_back(std::move(polygon));
    }
    return polygons;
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

void subdivide(ConvexPolygon polygon, double size, std::vector<ConvexPolygon>& parts) {
    const Extent extent = longest_extent(polygon);
    const double count = std::ceil(extent.length() / size - 1e-6);
    if (count <= 1) return parts.push_back(std::move(polygon));
    const double place = glm::mix(extent.low, extent.high, std::floor(count / 2) / count);
    for (ConvexPolygon& part : split(polygon, Plane(place * extent.axis, extent.axis), 1e-7 * size)) {
        if (part.corners.size() >= 3) subdivide(std::move(part), size, parts);
    }
}

}  // namespace nusselt
