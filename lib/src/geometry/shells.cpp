#include "geometry/shells.hpp"

#include "geometry/adjacency.hpp"
#include "geometry/sorting.hpp"

namespace nusselt {

namespace {

// Only the walk over the triangles is left to one thread, and it reads nothing but a table of links.
class ShellFinder {
public:
    explicit ShellFinder(const Geometry& geometry)
        : geometry_(geometry),
          mesh_(geometry.mesh),
          links_(pair_sides(mesh_)),
          windings_(mesh_.triangles.size()) {
        parallel_for(windings_.size(),
                     [&](std::size_t t) { windings_[t] = is_one_sided(t) ? unmet : left_out; });
        parallel_for(links_.size(), [&](std::size_t side) {
            std::uint32_t& link = links_[side];
            if (link >= crowded_side) return;
            const std::uint32_t other = link / 3;
            link = windings_[other] == left_out
                       ? crowded_side
                       : 2 * other + (run_opposite(mesh_, to_index(side), link) ? 0 : 1);
        });
    }

    std::vector<Shell> run() {
        resize_in_parallel(order_, windings_.size());
        std::vector<std::size_t> starts{0};
        for (std::uint32_t triangle = 0; triangle < windings_.size(); ++triangle) {
            if (windings_[triangle] == unmet) starts.push_back(walk_from(triangle, starts.back()));
        }
        RawVector<Measures> measures(starts.back());
        parallel_for(measures.size(), [&](std::size_t i) { measures[i] = measure(order_[i]); });

        auto shells = vector_in_parallel<Shell>(starts.size() - 1);
        RawVector<KeyedIndex> by_area(shells.size());
        const auto describe_shell = [&](std::size_t i) {
            const std::size_t count = starts[i + 1] - starts[i];
            shells[i] = describe({&order_[starts[i]], count}, {&measures[starts[i]], count});
            by_area[i] = {sort_key(-shells[i].area), to_index(i)};
        };
        // A small scene is not worth the threads.
        parallel_for(shells.size(), describe_shell,
                     measures.size() > default_chunk_size ? 1 + shells.size() / 256 : default_chunk_size);
        sort_by_key(by_area);
        return collect<Shell>(shells.size(), [&](std::size_t i, std::vector<Shell>& out) {
            out.push_back(std::move(shells[by_area[i].index]));
        });
    }

private:
    // Whether a triangle is wound like its shell's first is the lowest bit.
    enum Winding : std::uint8_t { alike, against, unmet, left_out };

    struct Measures {
        double area;
        double volume;
        bool is_against;
        bool is_inner;  // It has a neighbour in the shell on each side.
    };

    [[nodiscard]] bool is_one_sided(std::size_t index) const {
        const Triangle& triangle = mesh_.triangles[index];
        return triangle.back == no_patch && !geometry_.patches[triangle.front].is_blocker;
    }

    // Lists the seed's shell from `first` on, breadth first, and returns where it ends.
    std::size_t walk_from(std::uint32_t seed, std::size_t first) {
        std::size_t end = first;
        order_[end++] = seed;
        windings_[seed] = alike;
        for (std::size_t next = first; next < end; ++next) {
            const std::size_t triangle = order_[next];
            for (const std::uint32_t link : std::span(links_).subspan(3 * triangle, 3)) {
                if (link >= crowded_side || windings_[link / 2] != unmet) continue;
                windings_[link / 2] = static_cast<Winding>(windings_[triangle] ^ link % 2);
                order_[end++] = link / 2;
                __builtin_prefetch(&links_[std::size_t{3} * (link / 2)]);
            }
        }
        return end;
    }

    [[nodiscard]] Measures measure(std::size_t triangle) const {
        const TrianglePoints points = mesh_.points(mesh_.triangles[triangle]);
        const std::uint32_t* links = &links_[3 * triangle];
        return {glm::length(area_vector(points)), glm::dot(points[0], area_vector(points)) / 3,
                windings_[triangle] == against, std::max({links[0], links[1], links[2]}) < crowded_side};
    }

    [[nodiscard]] Shell describe(std::span<const std::uint32_t> triangles,
                                 std::span<const Measures> measures) const {
        Shell shell{{triangles.begin(), triangles.end()}, {}, {}, {}};
        shell.areas.reserve(triangles.size());
        double agreeing_area = 0;
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            const auto [area, volume, is_against, is_inner] = measures[i];
            shell.areas.push_back(area);
            shell.area += area;
            agreeing_area += is_against ? -area : area;
            shell.volume += is_against ? -volume : volume;
            if (is_inner) continue;
            shell.is_closed = false;
            for (std::uint32_t side = 3 * triangles[i]; side < 3 * triangles[i] + 3; ++side) {
                const auto [from, to] = ends_of(mesh_, side);
                if (links_[side] == open_side)
                    shell.open_edges.emplace_back(side / 3,
                                                  (mesh_.vertices[from] + mesh_.vertices[to]) / 2.0);
            }
        }
        const bool most_are_against = agreeing_area < -1e-9 * shell.area;
        if (most_are_against) shell.volume = -shell.volume;
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            if (measures[i].is_against != most_are_against) shell.flipped.push_back(triangles[i]);
        }
        return shell;
    }

    const Geometry& geometry_;
    const TriangleMesh& mesh_;
    // For each side, twice the triangle beyond it, plus one if that is wound the other way; or as in
    // pair_sides().
    std::vector<std::uint32_t> links_;
    RawVector<Winding> windings_;
    std::vector<std::uint32_t> order_;  // Shell after shell.
};

}  // namespace

std::vector<Shell> find_shells(const Geometry& geometry) {
    return ShellFinder(geometry).run();
}

}  // namespace nusselt
