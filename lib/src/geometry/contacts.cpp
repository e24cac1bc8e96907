#include "geometry/convex_polygon.hpp"

namespace nusselt {

namespace {

// In sizes of the polygon: what comes this near counts as standing on it, and a shorter line is left alone.
constexpr double nearness = 0.02;
constexpr double shortest_cut = 0.15;
constexpr int max_depth = 6;
constexpr std::size_t max_segments = 128;

struct Segment {
    Vec from;
    Vec to;

    [[nodiscard]] double length() const { return glm::distance(from, to); }
};

// Where the triangle leaves the plane's upper side.
std::optional<Segment> contact_line(const TrianglePoints& points, const Plane& plane, double reach,
                                    double tolerance) {
    const std::array heights{plane.height_of(points[0]), plane.height_of(points[1]),
                             plane.height_of(points[2])};
    const auto [lowest, highest] = std::minmax({heights[0], heights[1], heights[2]});
    const double level = std::max(lowest, 0.0) + tolerance;
    if (lowest > reach || highest < level + 8 * tolerance) return {};
    std::array<Vec, 2> ends{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t j = (i + 1) % 3;
        if ((heights[i] < level) == (heights[j] < level)) continue;
        ends[count++] = glm::mix(points[i], points[j], (level - heights[i]) / (heights[j] - heights[i])) -
                        level * plane.normal();
    }
    return Segment{ends[0], ends[1]};
}

// What lies inside the polygon by more than the margin.
std::optional<Segment> clipped(Segment segment, const ConvexPolygon& polygon, double margin) {
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
        const Vec& next = polygon.corners[(i + 1) % polygon.corners.size()];
        const double a = inside_by(polygon.corners[i], next, polygon.normal, segment.from) - margin;
        const double b = inside_by(polygon.corners[i], next, polygon.normal, segment.to) - margin;
        if (!(a > 0 || b > 0)) return {};
        if (a < 0 || b < 0)
            (a < 0 ? segment.from : segment.to) = glm::mix(segment.from, segment.to, a / (a - b));
    }
    return segment.length() > margin ? std::optional(segment) : std::nullopt;
}

struct Cutter {
    double shortest;
    double margin;
    std::vector<ConvexPolygon>& parts;

    void cut(ConvexPolygon polygon, std::span<const Segment> given, int depth) const {
        std::vector<Segment> segments;
        for (const Segment& segment : given) {
            if (const auto inside = clipped(segment, polygon, margin)) segments.push_back(*inside);
        }
        // A finely meshed wall has many short feet in one line.
        std::optional<Plane> best;
        double best_length = std::min(shortest, polygon.size() / 2);
        for (const Segment& segment : segments) {
            const Plane plane(segment.from, glm::cross(polygon.normal, segment.to - segment.from));
            double length = 0;
            for (const Segment& other : segments) {
                if (std::max(std::abs(plane.height_of(other.from)), std::abs(plane.height_of(other.to))) <
                    margin)
                    length += other.length();
            }
            if (length > best_length) std::tie(best, best_length) = std::pair(plane, length);
        }
        if (!best || depth == max_depth) return parts.push_back(std::move(polygon));
        for (ConvexPolygon& part : split(polygon, *best, margin / 4)) {
            if (part.corners.size() >= 3) cut(std::move(part), segments, depth + 1);
        }
    }
};

}  // namespace

void cut_at_contacts(ConvexPolygon polygon, const Geometry& geometry, std::vector<ConvexPolygon>& parts) {
    const double size = polygon.size();
    const double tolerance = geometry.tolerance.at(size);
    const Cutter cutter{shortest_cut * size, 8 * tolerance, parts};
    Box bounds;
    for (const Vec& corner : polygon.corners) bounds.add(corner);
    std::vector<Segment> segments;
    geometry.tree.search_box(bounds.grown(nearness * size), [&](std::uint32_t index) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
        for (const double side : {1.0, -1.0}) {
            if (side < 0 && polygon.back == no_patch) continue;
            const auto foot = contact_line(points, Plane(polygon.corners[0], side * polygon.normal),
                                           nearness * size, tolerance);
            if (const auto inside = foot ? clipped(*foot, polygon, cutter.margin) : std::nullopt)
                segments.push_back(*inside);
        }
    });
    std::stable_sort(segments.begin(), segments.end(),
                     [](const Segment& a, const Segment& b) { return a.length() > b.length(); });
    segments.resize(std::min(segments.size(), max_segments));
    cutter.cut(std::move(polygon), segments, 0);
}

}  // namespace nusselt
