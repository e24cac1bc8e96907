#include "geometry/patch_grid.hpp"

#include <numbers>

namespace nusselt {

namespace {

constexpr std::size_t max_tried_edges = 8;

}  // namespace

PatchGrid::PatchGrid(const Outline& outline, const Vec& normal, double area, double spacing,
                     const VertexPool& vertices) {
    std::vector<std::pair<double, std::size_t>> longest;
    const auto across = [&](std::size_t edge) {
        return glm::cross(normal, vertices[outline[edge][1]] - vertices[outline[edge][0]]);
    };
    for (std::size_t edge = 0; edge < outline.size(); ++edge) {
        if (const double length = glm::length(across(edge)); length > 0) longest.emplace_back(-length, edge);
    }
    const std::size_t tried = std::min(longest.size(), max_tried_edges);
    std::partial_sort(longest.data(), longest.data() + tried, longest.data() + longest.size());
    for (std::size_t i = 0; i < tried; ++i) {
        const Vec second = glm::normalize(across(longest[i].second));
        const PatchGrid grid(outline, {glm::cross(second, normal), second}, area, spacing, vertices);
        if (i == 0 || grid.patch_count_ < 0.99 * patch_count_) *this = grid;
        if (rectangle_count() == 1) break;
    }
}

PatchGrid::PatchGrid(const Outline& outline, const std::array<Vec, 2>& axes, double area, double spacing,
                     const VertexPool& vertices)
    : axes_(axes), low_(std::numeric_limits<double>::infinity()) {
    Vec2 high = -low_;
    Vec2 slanting(0);
    for (const OutlineEdge& edge : outline) {
        std::array<Vec2, 2> ends{};
        for (std::size_t i = 0; i < 2; ++i) {
            ends[i] = {glm::dot(vertices[edge[i]], axes[0]), glm::dot(vertices[edge[i]], axes[1])};
            low_ = glm::min(low_, ends[i]);
            high = glm::max(high, ends[i]);
        }
        const Vec2 step = glm::abs(ends[1] - ends[0]);
        if (std::min(step.x, step.y) > 1e-3 * std::max(step.x, step.y)) slanting += step;
    }
    counts_ = glm::clamp(glm::ceil((high - low_) / (spacing * spacing_slack)), 1.0, 1e100);
    steps_ = (high - low_) / counts_;
    // About half of each rectangle that a slanting edge crosses lies outside.
    const double reached = area / steps_.x / steps_.y + (slanting.x / steps_.x + slanting.y / steps_.y) / 2;
    patch_count_ = std::max({counts_.x, counts_.y, std::min(rectangle_count(), reached)});
}

void PatchGrid::cut(const Outline& outline, double slack, VertexPool& vertices, const Visit& visit) const {
    cut(outline, {0, 0}, {static_cast<std::uint64_t>(counts_.x), static_cast<std::uint64_t>(counts_.y)},
        slack, vertices, visit);
}

void PatchGrid::cut(const Outline& outline, const Place& first, const Place& end, double slack,
                    VertexPool& vertices, const Visit& visit) const {
    if (outline.empty()) return;
    const int axis = end[1] - first[1] > 1 ? 1 : 0;
    if (end[axis] - first[axis] == 1) {
        std::vector<Ring> rings = rings_of(outline);
        if (!rings.empty())
            visit(first[1] * static_cast<std::uint64_t>(counts_.x) + first[0], std::move(rings));
        return;
    }
    Place lower_end = end;
    Place upper_first = first;
    lower_end[axis] = upper_first[axis] = (first[axis] + end[axis]) / 2;
    const CutLine line{axes_[axis], axes_[1 - axis],
                       low_[axis] + static_cast<double>(lower_end[axis]) * steps_[axis]};
    const auto [lower, upper] = split(outline, line, slack, vertices);
    cut(lower, first, lower_end, slack, vertices, visit);
    cut(upper, upper_first, end, slack, vertices, visit);
}

bool simplify_if_convex(std::vector<Ring>& rings, const Vec& normal, double slack,
                        const VertexPool& vertices) {
    if (rings.size() != 1) return false;
    Ring ring = rings[0];
    if (glm::dot(area_vector_of(ring, vertices), normal) < 0) std::reverse(ring.begin() + 1, ring.end());
    Ring corners;
    double turned = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec in = vertices[ring[i]] - vertices[corners.empty() ? ring.back() : corners.back()];
        const Vec out =
            vertices[i + 1 < ring.size() || corners.empty() ? ring[(i + 1) % ring.size()] : corners[0]] -
            vertices[ring[i]];
        const double sine = glm::dot(glm::cross(in, out), normal);
        if (std::abs(sine) <= slack * glm::length(out) && glm::dot(in, out) >= 0) continue;
        if (sine <= 0) return false;
        turned += std::atan2(sine, glm::dot(in, out));
        corners.push_back(ring[i]);
    }
    // A star turns the same way at each corner too.
    if (corners.size() < 3 || turned > 3 * std::numbers::pi) return false;
    rings[0] = std::move(corners);
    return true;
}

}  // namespace nusselt
