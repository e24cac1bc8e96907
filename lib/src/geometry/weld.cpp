#include "geometry/repair.hpp"

#include "geometry/mesh_editing.hpp"
#include "geometry/sorting.hpp"

namespace nusselt {

namespace {

// Each vertex's tolerance: that of its smallest triangle, or infinity if it has none.
RawVector<double> reaches_of(const TriangleMesh& mesh, const Tolerance& tolerance) {
    RawVector<double> reaches(mesh.vertices.size());
    parallel_for(reaches.size(),
                 [&](std::size_t v) { reaches[v] = std::numeric_limits<double>::infinity(); });
    parallel_for(mesh.triangles.size(), [&](std::size_t t) {
        const double reach = tolerance.at(mesh.points(mesh.triangles[t]));
        for (const std::uint32_t corner : mesh.triangles[t].corners) {
            const std::atomic_ref least(reaches[corner]);
            double seen = least.load(std::memory_order_relaxed);
            while (reach < seen && !least.compare_exchange_weak(seen, reach, std::memory_order_relaxed)) {
            }
        }
    });
    return reaches;
}

// The vertices in use, sorted along a direction that no model is aligned with. There, few lie close without
// being close.
class VertexLine {
public:
    VertexLine(const TriangleMesh& mesh, const Tolerance& tolerance)
        : vertices_(mesh.vertices), max_reach_(tolerance.at(std::numeric_limits<double>::infinity())) {
        const RawVector<double> reaches = reaches_of(mesh, tolerance);
        const Vec direction = glm::normalize(Vec(0.5698402910, 0.7548776662, 0.4301597090));
        auto keys = collect<KeyedIndex>(reaches.size(), [&](std::size_t v, std::vector<KeyedIndex>& out) {
            if (std::isfinite(reaches[v]))
                out.push_back({sort_key(glm::dot(vertices_[v], direction)), to_index(v)});
        });
        sort_by_key(keys);
        marks_.resize(keys.size());
        parallel_for(keys.size(), [&](std::size_t i) {
            const std::uint32_t v = keys[i].index;
            marks_[i] = {glm::dot(vertices_[v], direction), reaches[v], v};
        });
    }

    // For each vertex, the one that takes its place.
    [[nodiscard]] RawVector<std::uint32_t> targets() const {
        RawVector<std::uint32_t> targets(vertices_.size());
        parallel_for(targets.size(), [&](std::size_t v) { targets[v] = to_index(v); });
        const auto find_break = [&](const Chunk& chunk, std::vector<std::size_t>& out) {
            std::size_t place = chunk.first;
            while (place < chunk.end && is_bridged(place)) ++place;
            if (place < chunk.end) out.push_back(place);
        };
        auto breaks = collect_chunks<std::size_t>(marks_.size(), default_chunk_size, find_break);
        breaks.push_back(marks_.size());
        parallel_for(
            breaks.size() - 1, [&](std::size_t i) { join(breaks[i], breaks[i + 1], targets); }, 1);
        return targets;
    }

private:
    struct Mark {
        double along;
        double reach;
        std::uint32_t vertex;
    };

    [[nodiscard]] bool touch(const Mark& a, const Mark& b) const {
        return glm::distance(vertices_[a.vertex], vertices_[b.vertex]) <= std::min(a.reach, b.reach);
    }

    // Whether a vertex before this place touches one from it on.
    [[nodiscard]] bool is_bridged(std::size_t place) const {
        for (std::size_t a = place; a > 0 && marks_[a - 1].along >= marks_[place].along - max_reach_; --a) {
            const Mark& mark = marks_[a - 1];
            for (std::size_t b = place; b < marks_.size() && marks_[b].along <= mark.along + mark.reach;
                 ++b) {
                if (touch(mark, marks_[b])) return true;
            }
        }
        return false;
    }

    // In the order of their numbers, the vertices that are still free take all free ones that they touch.
    void join(std::size_t first, std::size_t end, std::span<std::uint32_t> targets) const {
        std::vector<KeyedIndex> turns;
        for (std::size_t place = first; place < end; ++place) {
            const Mark& mark = marks_[place];
            if ((place > first && marks_[place - 1].along >= mark.along - mark.reach) ||
                (place + 1 < end && marks_[place + 1].along <= mark.along + mark.reach))
                turns.push_back({mark.vertex, to_index(place)});
        }
        sort_by_key(turns);
        for (const KeyedIndex& turn : turns) {
            const Mark& mark = marks_[turn.index];
            if (targets[mark.vertex] != mark.vertex) continue;
            std::size_t place = turn.index;
            while (place > first && marks_[place - 1].along >= mark.along - mark.reach) --place;
            for (; place < end && marks_[place].along <= mark.along + mark.reach; ++place) {
                const std::uint32_t other = marks_[place].vertex;
                if (other > mark.vertex && targets[other] == other && touch(mark, marks_[place]))
                    targets[other] = mark.vertex;
            }
        }
    }

    std::span<const Vec> vertices_;
    double max_reach_;
    RawVector<Mark> marks_;
};

}  // namespace

void weld(TriangleMesh& mesh, const Tolerance& tolerance) {
    const RawVector<std::uint32_t> targets = VertexLine(mesh, tolerance).targets();
    const auto move_corners = [&](std::size_t t, std::vector<Replacement>& flattened) {
        for (std::uint32_t& corner : mesh.triangles[t].corners) corner = targets[corner];
        if (!tolerance.has_area(mesh.points(mesh.triangles[t]))) flattened.push_back({to_index(t)});
    };
    replace_triangles(mesh, collect<Replacement>(mesh.triangles.size(), move_corners));
}

}  // namespace nusselt
