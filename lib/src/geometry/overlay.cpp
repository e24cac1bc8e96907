// Of coincident triangles, the one of lowest rank keeps the geometry. The others survive there only as the
// patch on its back.

#include "geometry/flat_region.hpp"
#include "geometry/repair.hpp"

#include <map>

namespace nusselt {

namespace {

// Clipping takes time with the square of the rivals. A triangle with more than the first of these is cut into
// windows with at most the second.
constexpr std::size_t max_triangle_rivals = 256;
constexpr std::size_t max_window_rivals = 64;

// A rank, and a patch.
using Standing = std::pair<std::uint32_t, std::uint32_t>;

struct Rival {
    Corners corners;
    // That of the patch with which it could stand on the triangle's back. None if it outranks the triangle.
    std::optional<Standing> behind;
};

// A convex polygon, in the coordinates of a triangle's plane.
using Window = std::vector<Vec2>;

std::pair<double, double> extent_of(std::span<const Vec2> points, const Vec2& direction) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [&](const Vec2& p) { return glm::dot(p, direction); });
    return {glm::dot(low, direction), glm::dot(high, direction)};
}

Window part_below(const Window& window, const Vec2& across, double level) {
    Window part;
    for (std::size_t i = 0; i < window.size(); ++i) {
        const Vec2& next = window[(i + 1) % window.size()];
        const double from = glm::dot(window[i], across) - level;
        const double to = glm::dot(next, across) - level;
        if (from <= 0) part.push_back(window[i]);
        if (std::min(from, to) < 0 && std::max(from, to) > 0)
            part.push_back(window[i] + from / (from - to) * (next - window[i]));
    }
    return part;
}

// Cuts one triangle by its rivals.
class TriangleOverlay {
public:
    TriangleOverlay(const Triangle& triangle, const Tolerance& tolerance, VertexPool& vertices)
        : triangle_(triangle),
          vertices_(vertices),
          plane_(vertices.points(triangle.corners)),
          reach_(tolerance.at(vertices.points(triangle.corners)) / 4) {}

    std::vector<Triangle> run(std::span<const Rival> rivals) {
        rivals.size() > max_triangle_rivals ? divide(rivals, whole_window()) : cut(rivals, {});
        return std::move(pieces_);
    }

private:
    [[nodiscard]] Vec2 flat(std::uint32_t vertex) const { return plane_.project(vertices_[vertex]); }

    [[nodiscard]] Window whole_window() const {
        const Box bounds = Box::around(vertices_.points(triangle_.corners)).grown(16 * reach_);
        const Vec2 low = plane_.project(bounds.low);
        const Vec2 high = plane_.project(bounds.high);
        return {low, {high.x, low.y}, high, {low.x, high.y}};
    }

    struct Halves {
        std::array<Window, 2> windows;
        std::array<std::vector<Rival>, 2> rivals{};

        [[nodiscard]] std::size_t cost() const {
            return rivals[0].size() * rivals[0].size() + rivals[1].size() * rivals[1].size();
        }
    };

    [[nodiscard]] Halves halve(std::span<const Rival> rivals, const Window& window,
                               const Vec2& across) const {
        const auto [low, high] = extent_of(window, across);
        std::vector<double> levels{low, high};
        for (const Rival& rival : rivals) {
            for (const std::uint32_t corner : rival.corners) {
                const double level = glm::dot(flat(corner), across);
                if (level > low && level < high) levels.push_back(level);
            }
        }
        const double level = clear_level(std::move(levels));
        Halves halves{{part_below(window, across, level), part_below(window, -across, -level)}};
        for (const Rival& rival : rivals) {
            const Corners& c = rival.corners;
            const auto [first, last] = extent_of(std::array{flat(c[0]), flat(c[1]), flat(c[2])}, across);
            if (first < level) halves.rivals[0].push_back(rival);
            if (last > level) halves.rivals[1].push_back(rival);
        }
        return halves;
    }

    [[nodiscard]] Vec2 across_longest_edge(const Corners& corners) const {
        Vec2 longest(0);
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec2 edge = flat(corners[(i + 1) % 3]) - flat(corners[i]);
            if (glm::length(edge) > glm::length(longest)) longest = edge;
        }
        return glm::normalize(Vec2(-longest.y, longest.x));
    }

    void divide(std::span<const Rival> rivals, const Window& window) {
        if (rivals.size() <= max_window_rivals) return cut(rivals, window);
        const auto width = [&](const Vec2& across) {
            const auto [low, high] = extent_of(window, across);
            return high - low;
        };
        // The last is for boards that lie at a slant.
        std::array directions{Vec2(1, 0), Vec2(0, 1), across_longest_edge(rivals[rivals.size() / 2].corners)};
        if (width(directions[0]) < width(directions[1])) std::swap(directions[0], directions[1]);
        for (const Vec2& across : directions) {
            const Halves halves = halve(rivals, window, across);
            if (5 * halves.cost() > 4 * rivals.size() * rivals.size() || halves.windows[0].size() < 3 ||
                halves.windows[1].size() < 3)
                continue;
            divide(halves.rivals[0], halves.windows[0]);
            divide(halves.rivals[1], halves.windows[1]);
            return;
        }
        cut(rivals, window);
    }

    // An empty window stands for the whole triangle.
    void cut(std::span<const Rival> rivals, const Window& window) {
        std::vector<Corners> above;
        std::map<Standing, std::vector<Corners>> behind;
        for (const Rival& rival : rivals)
            (rival.behind ? behind[*rival.behind] : above).push_back(rival.corners);
        const auto keep = [&](const std::vector<Corners>& pieces, std::uint32_t back) {
            for (const Corners& corners : pieces) pieces_.push_back({corners, triangle_.front, back});
        };
        FlatRegion region(vertices_, triangle_.corners, reach_);
        if (!window.empty()) region.crop(window);
        region.remove(above);
        for (const auto& [standing, cover] : behind) {
            if (!region.empty()) keep(region.take(cover), standing.second);
        }
        keep(region.take_rest(), triangle_.back);
    }

    const Triangle& triangle_;
    VertexPool& vertices_;
    Plane plane_;
    double reach_;
    std::vector<Triangle> pieces_;
};

// One thread's share of the triangles.
class Overlay {
public:
    Overlay(const TriangleMesh& mesh, std::span<const std::uint32_t> ranks, const Tolerance& tolerance)
        : vertices(mesh.vertices), mesh_(mesh), ranks_(ranks), tolerance_(tolerance) {}

    // The pairs are all those of one triangle.
    void add(std::span<const TrianglePair> pairs) {
        const Triangle& triangle = mesh_.triangles[pairs[0].first];
        std::vector<Rival> rivals;
        for (const TrianglePair& pair : pairs) weigh(triangle, mesh_.triangles[pair.second], rivals);
        if (!rivals.empty())
            replacements.push_back(
                {pairs[0].first, TriangleOverlay(triangle, tolerance_, vertices).run(rivals)});
    }

    VertexPool vertices;
    std::vector<Replacement> replacements;
    std::vector<Covering> coverings;

private:
    [[nodiscard]] Standing standing(std::uint32_t patch) const {
        return {patch == no_patch ? no_patch : ranks_[patch], patch};
    }

    void weigh(const Triangle& triangle, const Triangle& other, std::vector<Rival>& rivals) {
        const bool same_way =
            glm::dot(area_vector(mesh_.points(triangle)), area_vector(mesh_.points(other))) > 0;
        if (standing(other.front) < standing(triangle.front)) {
            rivals.push_back({other.corners, {}});
            if (same_way) coverings.emplace_back(other.front, triangle.front);
            return;
        }
        const Standing candidate = standing(same_way ? other.back : other.front);
        if (candidate < standing(triangle.back)) rivals.push_back({other.corners, candidate});
    }

    const TriangleMesh& mesh_;
    std::span<const std::uint32_t> ranks_;
    Tolerance tolerance_;
};

}  // namespace

std::vector<Covering> overlay(TriangleMesh& mesh, std::span<const TrianglePair> pairs,
                              std::span<const std::uint32_t> patch_ranks, const Tolerance& tolerance) {
    constexpr std::size_t chunk_pairs = 128;
    std::vector<Overlay> shares(divide_up(pairs.size(), chunk_pairs), {mesh, patch_ranks, tolerance});
    for_each_chunk(pairs.size(), chunk_pairs, [&](const Chunk& chunk) {
        for (std::size_t first = chunk.first; first < chunk.end; ++first) {
            if (first > 0 && pairs[first - 1].first == pairs[first].first) continue;
            std::size_t end = first;
            while (end < pairs.size() && pairs[end].first == pairs[first].first) ++end;
            shares[chunk.number].add(pairs.subspan(first, end - first));
        }
    });

    std::vector<VertexPool*> pools;
    std::vector<Covering> coverings;
    for (Overlay& share : shares) {
        pools.push_back(&share.vertices);
        coverings.insert(coverings.end(), share.coverings.begin(), share.coverings.end());
    }
    VertexPool::merge(pools, mesh.vertices);
    const auto renumber = [&](std::size_t i, std::vector<Replacement>& out) {
        for (Replacement& replacement : shares[i].replacements) {
            for (Triangle& piece : replacement.pieces) shares[i].vertices.renumber(piece.corners);
            out.push_back(std::move(replacement));
        }
    };
    replace_triangles(mesh, collect<Replacement>(shares.size(), renumber, 16));
    return coverings;
}

}  // namespace nusselt
