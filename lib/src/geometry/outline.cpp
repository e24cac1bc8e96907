#include "geometry/outline.hpp"

namespace nusselt {

namespace {

// Along the line, the region begins and ends at every other of the loose ends.
void close_along(const Vec& along, std::vector<std::uint32_t>& ends, const VertexPool& vertices,
                 Outline& part) {
    std::sort(ends.begin(), ends.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(glm::dot(vertices[a], along), a) < std::pair(glm::dot(vertices[b], along), b);
    });
    for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
        if (ends[i] != ends[i + 1]) part.push_back({ends[i], ends[i + 1]});
    }
}

}  // namespace

Outline outline_of(std::span<const Ring> rings) {
    Outline outline;
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i)
            outline.push_back({ring[i], ring[(i + 1) % ring.size()]});
    }
    return outline;
}

Outline boundary_of(std::span<const Corners> triangles) {
    Outline edges;
    for (const auto& [a, b, c] : triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    const auto key_of = [](const OutlineEdge& edge) {
        return std::tuple(std::min(edge[0], edge[1]), std::max(edge[0], edge[1]), edge[0]);
    };
    std::sort(edges.begin(), edges.end(),
              [&](const OutlineEdge& a, const OutlineEdge& b) { return key_of(a) < key_of(b); });
    Outline boundary;
    for (const OutlineEdge& edge : edges) {
        const bool cancels = !boundary.empty() && boundary.back() == OutlineEdge{edge[1], edge[0]};
        cancels ? boundary.pop_back() : boundary.push_back(edge);
    }
    return boundary;
}

std::vector<Ring> rings_of(const Outline& outline) {
    // A vertex, which end of an edge it is, and that edge.
    using End = std::array<std::uint32_t, 3>;
    std::vector<End> ends;
    ends.reserve(2 * outline.size());
    for (std::uint32_t edge = 0; edge < outline.size(); ++edge)
        ends.insert(ends.end(), {{outline[edge][0], 0, edge}, {outline[edge][1], 1, edge}});
    std::sort(ends.begin(), ends.end());

    std::vector<Ring> rings;
    std::vector<bool> is_used(outline.size());
    for (std::size_t first = 0; first < outline.size(); ++first) {
        if (is_used[first]) continue;
        is_used[first] = true;
        Ring ring{outline[first][0]};
        for (std::uint32_t vertex = outline[first][1]; vertex != ring[0];) {
            ring.push_back(vertex);
            const auto [same, end, edge] =
                *std::find_if(std::lower_bound(ends.begin(), ends.end(), End{vertex, 0, 0}), ends.end(),
                              [&](const End& other) { return !is_used[other[2]]; });
            is_used[edge] = true;
            vertex = outline[edge][1 - end];
        }
        if (ring.size() >= 3) rings.push_back(std::move(ring));
    }
    return rings;
}

Vec area_vector_of(const Ring& ring, const VertexPool& vertices) {
    Vec sum{0};
    for (std::size_t i = 2; i < ring.size(); ++i)
        sum += area_vector(vertices.points({ring[0], ring[i - 1], ring[i]}));
    return sum;
}

std::array<Outline, 2> split(const Outline& outline, const CutLine& line, double slack,
                             VertexPool& vertices) {
    std::array<Outline, 2> parts;
    std::array<std::vector<std::uint32_t>, 2> loose_ends;
    const auto height_of = [&](std::uint32_t vertex) {
        const double height = glm::dot(vertices[vertex], line.across) - line.level;
        return std::abs(height) <= slack ? 0 : height;
    };
    for (auto [from, to] : outline) {
        double low = height_of(from);
        double high = height_of(to);
        if (low > high) {
            std::swap(from, to);
            std::swap(low, high);
        }
        if (high < 0 || low > 0) {
            parts[low > 0 ? 1 : 0].push_back({from, to});
            continue;
        }
        std::uint32_t crossing = low == 0 ? from : to;
        if (low < 0 && high > 0)
            crossing = vertices.add(vertices[from] + low / (low - high) * (vertices[to] - vertices[from]));
        if (low < 0) {
            parts[0].push_back({from, crossing});
            loose_ends[0].push_back(crossing);
        }
        if (high > 0) {
            parts[1].push_back({crossing, to});
            loose_ends[1].push_back(crossing);
        }
    }
    for (std::size_t side = 0; side < 2; ++side)
        close_along(line.along, loose_ends[side], vertices, parts[side]);
    return parts;
}

double clear_level(std::vector<double> levels) {
    double* const first = levels.data() + 3 * levels.size() / 8;
    double* const last = levels.data() + 5 * levels.size() / 8;
    std::nth_element(levels.data(), last, levels.data() + levels.size());
    std::nth_element(levels.data(), first, last);
    std::sort(first, last);
    // Of gaps that are about as wide, the one nearest to the middle.
    const double* const middle = first + (last - first) / 2;
    double level = *middle;
    double best = 0;
    for (const double* below = first; below < last; ++below) {
        const double offset =
            static_cast<double>(std::abs(below - middle)) / static_cast<double>(levels.size());
        const double merit = (below[1] - below[0]) * (1 - offset);
        if (merit <= best) continue;
        best = merit;
        level = (below[0] + below[1]) / 2;
    }
    return level;
}

}  // namespace nusselt
