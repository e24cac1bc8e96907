#include "radiosity/contacts.hpp"

namespace nusselt::radiosity {

namespace {

// In sizes of the piece: what comes this near counts as standing on it, and a shorter line is left alone.
constexpr double nearness = 0.02;
constexpr double shortest_cut = 0.15;
constexpr int most_depth = 6;
constexpr std::size_t most_segments = 128;

struct Segment {
    Vec from;
    Vec to;

    [[nodiscard]] double length() const { return glm::distance(from, to); }
};

// Where the triangle leaves the plane's upper side.
std::optional<Segment> foot_of(const TrianglePoints& points, const Plane& plane, double reach,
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

// What lies inside the piece by more than the margin.
std::optional<Segment> clipped(Segment segment, const Piece& piece, double margin) {
    for (std::size_t i = 0; i < piece.corners.size(); ++i) {
        const Vec& next = piece.corners[(i + 1) % piece.corners.size()];
        const double a = inside_by(piece.corners[i], next, piece.normal, segment.from) - margin;
        const double b = inside_by(piece.corners[i], next, piece.normal, segment.to) - margin;
        if (!(a > 0 || b > 0)) return {};
        if (a < 0 || b < 0)
            (a < 0 ? segment.from : segment.to) = glm::mix(segment.from, segment.to, a / (a - b));
    }
    return segment.length() > margin ? std::optional(segment) : std::nullopt;
}

struct Cutter {
    double shortest;
    double margin;
    std::vector<Piece>& parts;

    void cut(Piece piece, std::span<const Segment> given, int depth) const {
        std::vector<Segment> segments;
        for (const Segment& segment : given) {
            if (const auto inside = clipped(segment, piece, margin)) segments.push_back(*inside);
        }
        // A finely meshed wall has many short feet in one line.
        std::optional<Plane> best;
        double best_length = std::min(shortest, piece.size() / 2);
        for (const Segment& segment : segments) {
            const Plane plane(segment.from, glm::cross(piece.normal, segment.to - segment.from));
            double length = 0;
            for (const Segment& other : segments) {
                if (std::max(std::abs(plane.height_of(other.from)), std::abs(plane.height_of(other.to))) <
                    margin)
                    length += other.length();
            }
            if (length > best_length) std::tie(best, best_length) = std::pair(plane, length);
        }
        if (!best || depth == most_depth) return parts.push_back(std::move(piece));
        for (Piece& part : split(piece, *best, margin / 4)) {
            if (part.corners.size() >= 3) cut(std::move(part), segments, depth + 1);
        }
    }
};

}  // namespace

void cut_at_contacts(Piece piece, const Geometry& geometry, std::vector<Piece>& parts) {
    const double size = piece.size();
    const double tolerance = geometry.tolerance.at(size);
    const Cutter cutter{shortest_cut * size, 8 * tolerance, parts};
    Box bounds;
    for (const Vec& corner : piece.corners) bounds.add(corner);
    std::vector<Segment> segments;
    geometry.tree.search_box(bounds.grown(nearness * size), [&](std::uint32_t index) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
        for (const double side : {1.0, -1.0}) {
            if (side < 0 && piece.back == no_patch) continue;
            const auto foot =
                foot_of(points, Plane(piece.corners[0], side * piece.normal), nearness * size, tolerance);
            if (const auto inside = foot ? clipped(*foot, piece, cutter.margin) : std::nullopt)
                segments.push_back(*inside);
        }
    });
    std::stable_sort(segments.begin(), segments.end(),
                     [](const Segment& a, const Segment& b) { return a.length() > b.length(); });
    segments.resize(std::min(segments.size(), most_segments));
    cutter.cut(std::move(piece), segments, 0);
}

}  // namespace nusselt::radiosity
