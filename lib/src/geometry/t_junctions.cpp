#include "geometry/repair.hpp"

#include "geometry/box_tree.hpp"

namespace nusselt {

namespace {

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
        const double along = glm::dot(point - start_, step_) / length_;
        return along > reach_ && along < length_ - reach_ &&
               glm::length(glm::cross(point - start_, step_)) <= reach_ * length_;
    }

    // Grows from `from` to `to`.
    [[nodiscard]] double progress(const Vec& point) const {
        const double along = glm::dot(point - start_, step_);
        return reversed_ ? -along : along;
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

class VertexFinder {
public:
    VertexFinder(const TriangleMesh& mesh, const Tolerance& tolerance) : mesh_(mesh), tolerance_(tolerance) {
        std::vector<bool> used(mesh.vertices.size());
        for (const Triangle& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle.corners) used[corner] = true;
        }
        std::vector<Box> boxes;
        for (std::uint32_t v = 0; v < used.size(); ++v) {
            if (!used[v]) continue;
            vertices_.push_back(v);
            boxes.push_back({mesh.vertices[v], mesh.vertices[v]});
        }
        tree_ = BoxTree(boxes);
    }

    // The vertices on the edge that leaves each corner, in order.
    [[nodiscard]] std::array<std::vector<std::uint32_t>, 3> on_edges(const Corners& c) const {
        const std::array edges{Edge(mesh_, c[0], c[1], tolerance_), Edge(mesh_, c[1], c[2], tolerance_),
                               Edge(mesh_, c[2], c[0], tolerance_)};
        const Box around = Box::around(mesh_.points(c)).grown(tolerance_.at(mesh_.points(c)));
        const auto girth = [](const Box& box) { return glm::dot(box.size(), Vec(1)); };
        // The exact test pays only for what lies well within a large triangle's bounds.
        const auto enter = [&, small = girth(around) / 4](const Box& box) {
            return box.overlaps(around) && (girth(box) > small || edges[0].passes(box) ||
                                            edges[1].passes(box) || edges[2].passes(box));
        };
        std::array<std::vector<std::uint32_t>, 3> found;
        tree_.search(enter, [&](std::uint32_t item) {
            const std::uint32_t v = vertices_[item];
            const Vec& point = mesh_.vertices[v];
            if (v == c[0] || v == c[1] || v == c[2] || !around.overlaps({point, point})) return;
            for (std::size_t i = 0; i < 3; ++i) {
                if (edges[i].holds(point)) found[i].push_back(v);
            }
        });
        for (std::size_t i = 0; i < 3; ++i) {
            std::sort(found[i].begin(), found[i].end(), [&](std::uint32_t a, std::uint32_t b) {
                return edges[i].progress(mesh_.vertices[a]) < edges[i].progress(mesh_.vertices[b]);
            });
        }
        return found;
    }

private:
    const TriangleMesh& mesh_;
    Tolerance tolerance_;
    std::vector<std::uint32_t> vertices_;
    BoxTree tree_;
};

}  // namespace

void split_t_junctions(TriangleMesh& mesh, const Tolerance& tolerance) {
    const VertexFinder finder(mesh, tolerance);
    std::vector<std::vector<Triangle>> pieces(mesh.triangles.size());
#pragma omp parallel for schedule(dynamic, 512) if (mesh.triangles.size() > 512)
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto stops = finder.on_edges(mesh.triangles[t].corners);
        if (stops[0].empty() && stops[1].empty() && stops[2].empty()) continue;
        split(mesh.triangles[t], {stops[0], stops[1], stops[2]}, pieces[t]);
    }

    std::vector<Triangle> result;
    result.reserve(mesh.triangles.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (pieces[t].empty()) result.push_back(mesh.triangles[t]);
        for (const Triangle& piece : pieces[t]) {
            if (glm::length(area_vector(mesh.points(piece))) > 0) result.push_back(piece);
        }
    }
    mesh.triangles = std::move(result);
}

}  // namespace nusselt
