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

// Cuts one triangle by its rivals.
class TriangleOverlay {
public:
    TriangleOverlay(const Triangle& triangle, const Tolerance& tolerance, VertexPool& vertices)
        : triangle_(triangle),
          vertices_(vertices),
          plane_(vertices.points(triangle.corners)),
          reach_(tolerance.at(vertices.points(triangle.corners)) / 4) {}

    std::vector<Triangle> run(std::span<const Rival> rivals) {
        rivals.size() > max_triangle_rivals ? divide(rivals, bounds_of(triangle_.corners).grown(16 * reach_))
                                            : cut(rivals, {});
        return std::move(pieces_);
    }

private:
    // In the plane's coordinates.
    [[nodiscard]] Box bounds_of(const Corners& corners) const {
        Box bounds;
        for (const std::uint32_t corner : corners) bounds.add(Vec(plane_.project(vertices_[corner]), 0));
        return bounds;
    }

    struct Halves {
        std::array<Box, 2> windows;
        std::array<std::vector<Rival>, 2> rivals{};

        [[nodiscard]] std::size_t cost() const {
            return rivals[0].size() * rivals[0].size() + rivals[1].size() * rivals[1].size();
        }
    };

    [[nodiscard]] Halves halve(std::span<const Rival> rivals, const Box& window, int axis) const {
        std::vector<double> levels{window.low[axis], window.high[axis]};
        for (const Rival& rival : rivals) {
            for (const std::uint32_t corner : rival.corners) {
                const double level = plane_.project(vertices_[corner])[axis];
                if (level > window.low[axis] && level < window.high[axis]) levels.push_back(level);
            }
        }
        const double level = clear_level(std::move(levels));
        Halves halves{{window, window}};
        halves.windows[0].high[axis] = halves.windows[1].low[axis] = level;
        for (const Rival& rival : rivals) {
            const Box bounds = bounds_of(rival.corners);
            if (bounds.low[axis] < level) halves.rivals[0].push_back(rival);
            if (bounds.high[axis] > level) halves.rivals[1].push_back(rival);
        }
        return halves;
    }

    void divide(std::span<const Rival> rivals, const Box& window) {
        if (rivals.size() <= max_window_rivals) return cut(rivals, window);
        const int longer = window.size().x >= window.size().y ? 0 : 1;
        for (const int axis : {longer, 1 - longer}) {
            const Halves halves = halve(rivals, window, axis);
            if (5 * halves.cost() > 4 * rivals.size() * rivals.size()) continue;
            divide(halves.rivals[0], halves.windows[0]);
            divide(halves.rivals[1], halves.windows[1]);
            return;
        }
        cut(rivals, window);
    }

    void cut(std::span<const Rival> rivals, const std::optional<Box>& window) {
        std::vector<Corners> above;
        std::map<Standing, std::vector<Corners>> behind;
        for (const Rival& rival : rivals)
            (rival.behind ? behind[*rival.behind] : above).push_back(rival.corners);
        const auto keep = [&](const std::vector<Corners>& pieces, std::uint32_t back) {
            for (const Corners& corners : pieces) pieces_.push_back({corners, triangle_.front, back});
        };
        FlatRegion region(vertices_, triangle_.corners, reach_);
        if (window) region.crop(window->low, window->high);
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
