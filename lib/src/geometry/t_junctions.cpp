#include "geometry/repair.hpp"

#include "geometry/mesh_editing.hpp"

#include <atomic>
#include <optional>

namespace nusselt {

namespace {

// So many triangles in a row share one search, if that stays within so many nodes.
constexpr std::size_t run_triangles = 16;
constexpr std::size_t max_run_nodes = 96;

// An edge, measured from its lower vertex so that both of its triangles come to the same verdicts.
class Edge {
public:
    Edge(const TriangleMesh& mesh, std::uint32_t from, std::uint32_t to, const Tolerance& tolerance)
        : reversed_(to < from),
          start_(mesh.vertices[std::min(from, to)]),
          step_(mesh.vertices[std::max(from, to)] - start_),
          length_(glm::length(step_)),
          reach_(tolerance.at(length_)) {}

    // Separating axes: the box's own three, then those across the edge.
    [[nodiscard]] bool passes(const Box& box) const {
        const Vec half = 0.5 * box.size() + reach_;
        const Vec offset = start_ + 0.5 * step_ - box.centre();
        const Vec span = glm::abs(step_);
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(offset[axis]) > half[axis] + 0.5 * span[axis]) return false;
        }
        const Vec across = glm::abs(glm::cross(step_, offset));
        return across.x <= half.y * span.z + half.z * span.y &&
               across.y <= half.z * span.x + half.x * span.z && across.z <= half.x * span.y + half.y * span.x;
    }

    [[nodiscard]] bool holds(const Vec& point) const {
        const Vec across = glm::cross(point - start_, step_);
        const double limit = reach_ * length_;
        if (glm::dot(across, across) > limit * limit) return false;
        const double along = glm::dot(point - start_, step_) / length_;
        return along > reach_ && along < length_ - reach_;
    }

    // From `from` to `to`. Vertices that tie come in opposite orders for the two triangles, as the others do.
    void sort(std::vector<std::uint32_t>& stops, std::span<const Vec> vertices) const {
        const auto place = [&](std::uint32_t v) {
            return std::pair(glm::dot(vertices[v] - start_, step_), v);
        };
        std::sort(stops.begin(), stops.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return place(a) < place(b); });
        if (reversed_) std::reverse(stops.begin(), stops.end());
    }

private:
    bool reversed_;
    Vec start_;
    Vec step_;
    double length_;
    double reach_;
};

using Stops = std::span<const std::uint32_t>;

// `stops[i]` are the vertices on the edge that leaves corner i.
void split(const Triangle& triangle, const std::array<Stops, 3>& stops, std::vector<Triangle>& out) {
    const auto* fullest =
        std::max_element(stops.begin(), stops.end(), [](Stops a, Stops b) { return a.size() < b.size(); });
    if (fullest->empty()) {
        out.push_back(triangle);
        return;
    }
    const auto i = static_cast<std::size_t>(fullest - stops.begin());
    const std::size_t next = (i + 1) % 3;
    const std::size_t apex = (i + 2) % 3;
    const std::size_t half = fullest->size() / 2;
    const std::uint32_t middle = (*fullest)[half];
    const Corners& c = triangle.corners;
    split({{c[i], middle, c[apex]}, triangle.front, triangle.back}, {fullest->first(half), {}, stops[apex]},
          out);
    split({{middle, c[next], c[apex]}, triangle.front, triangle.back},
          {fullest->subspan(half + 1), stops[next], {}}, out);
}

BoxTree tree_of_corners(const TriangleMesh& mesh) {
    std::vector<std::uint8_t> is_used(mesh.vertices.size());
    parallel_for(mesh.triangles.size(), [&](std::size_t t) {
        for (const std::uint32_t corner : mesh.triangles[t].corners)
            std::atomic_ref(is_used[corner]).store(1, std::memory_order_relaxed);
    });
    const auto list = [&](std::size_t v, std::vector<std::uint32_t>& out) {
        if (is_used[v] != 0) out.push_back(to_index(v));
    };
    return BoxTree::of_points(mesh.vertices, collect<std::uint32_t>(is_used.size(), list));
}

// Gathers the vertices on the edges of one triangle.
class EdgeStops {
public:
    EdgeStops(const TriangleMesh& mesh, const Triangle& triangle, const Tolerance& tolerance)
        : mesh_(mesh),
          triangle_(triangle),
          tolerance_(tolerance),
          around_(Box::around(mesh.points(triangle)).grown(tolerance.at(mesh.points(triangle)))) {}

    // `spare` is as long as `vertices`.
    void consider(std::span<const std::uint32_t> vertices, std::span<std::uint32_t> spare) {
        std::size_t count = 0;
        for (const std::uint32_t vertex : vertices) {
            spare[count] = vertex;
            count += is_around(vertex) ? 1 : 0;
        }
        for (const std::uint32_t vertex : spare.first(count)) consider(vertex);
    }

    void consider(std::uint32_t vertex) {
        const Vec& point = mesh_.vertices[vertex];
        const Corners& c = triangle_.corners;
        if (vertex == c[0] || vertex == c[1] || vertex == c[2]) return;
        for (std::size_t i = 0; i < 3; ++i) {
            if (edges()[i].holds(point)) found_[i].push_back(vertex);
        }
    }

    void search(const BoxTree& tree) {
        const auto girth = [](const Box& box) { return glm::dot(box.size(), Vec(1)); };
        // The exact test pays only for what lies well within a large triangle's bounds.
        const auto enter = [&, small = girth(around_) / 4](const Box& box) {
            return box.overlaps(around_) && (girth(box) > small || edges()[0].passes(box) ||
                                             edges()[1].passes(box) || edges()[2].passes(box));
        };
        tree.search(enter, [&](std::uint32_t vertex) {
            if (is_around(vertex)) consider(vertex);
        });
    }

    [[nodiscard]] bool empty() const { return found_[0].empty() && found_[1].empty() && found_[2].empty(); }

    std::vector<Triangle> pieces() {
        for (std::size_t i = 0; i < 3; ++i) edges()[i].sort(found_[i], mesh_.vertices);
        std::vector<Triangle> all;
        split(triangle_, {found_[0], found_[1], found_[2]}, all);
        std::erase_if(
            all, [&](const Triangle& piece) { return glm::length(area_vector(mesh_.points(piece))) == 0; });
        return all;
    }

private:
    [[nodiscard]] bool is_around(std::uint32_t vertex) const {
        return around_.overlaps({mesh_.vertices[vertex], mesh_.vertices[vertex]});
    }

    // Most triangles never need them.
    const std::array<Edge, 3>& edges() {
        const Corners& c = triangle_.corners;
        if (!edges_)
            edges_ = {Edge(mesh_, c[0], c[1], tolerance_), Edge(mesh_, c[1], c[2], tolerance_),
                      Edge(mesh_, c[2], c[0], tolerance_)};
        return *edges_;
    }

    const TriangleMesh& mesh_;
    const Triangle& triangle_;
    const Tolerance& tolerance_;
    Box around_;
    std::optional<std::array<Edge, 3>> edges_;
    std::array<std::vector<std::uint32_t>, 3> found_;  // On the edge that leaves each corner.
};

}  // namespace

bool split_t_junctions(TriangleMesh& mesh, const Tolerance& tolerance) {
    const BoxTree tree = tree_of_corners(mesh);
    const auto split_chunk = [&](const Chunk& chunk, std::vector<Replacement>& out) {
        std::vector<std::uint32_t> near;
        std::vector<std::uint32_t> spare;
        for (std::size_t first = chunk.first; first < chunk.end; first += run_triangles) {
            const std::size_t end = std::min(first + run_triangles, chunk.end);
            Box around;
            for (std::size_t t = first; t < end; ++t) around.add(Box::around(mesh.points(mesh.triangles[t])));
            around = around.grown(tolerance.at(glm::length(around.size())));
            const bool is_shared = tree.list_near(around, max_run_nodes, near);
            if (!is_shared) near.clear();
            std::erase_if(near, [&](std::uint32_t v) {
                return !around.overlaps({mesh.vertices[v], mesh.vertices[v]});
            });
            spare.resize(near.size());
            for (std::size_t t = first; t < end; ++t) {
                EdgeStops stops(mesh, mesh.triangles[t], tolerance);
                is_shared ? stops.consider(near, spare) : stops.search(tree);
                if (!stops.empty()) out.push_back({to_index(t), stops.pieces()});
            }
        }
    };
    const auto replacements = collect_chunks<Replacement>(mesh.triangles.size(), 512, split_chunk);
    replace_triangles(mesh, replacements);
    return !replacements.empty();
}

}  // namespace nusselt
