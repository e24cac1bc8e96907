#include "geometry/repair.hpp"

#include "base/fail.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/plane.hpp"

#include <atomic>

namespace nusselt {

namespace {

constexpr double parallel_cosine = 0.999;

struct Facet {
    explicit Facet(const TrianglePoints& corners) : points(corners), plane(corners) {}

    [[nodiscard]] bool carries(const Facet& other, double reach) const {
        return std::all_of(other.points.begin(), other.points.end(),
                           [&](const Vec& p) { return std::abs(plane.height_of(p)) <= reach; });
    }

    [[nodiscard]] bool has_edge_that_parts(const Facet& other, double reach) const {
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec inward = glm::cross(plane.normal(), points[(i + 1) % 3] - points[i]);
            const double limit = reach * glm::length(inward);
            if (std::all_of(other.points.begin(), other.points.end(),
                            [&](const Vec& p) { return glm::dot(inward, p - points[i]) <= limit; })) {
                return true;
            }
        }
        return false;
    }

    TrianglePoints points;
    Plane plane;
};

bool overlap(const Facet& a, const Facet& b, double reach) {
    return std::abs(glm::dot(a.plane.normal(), b.plane.normal())) > parallel_cosine &&
           (a.carries(b, reach) || b.carries(a, reach)) && !a.has_edge_that_parts(b, reach) &&
           !b.has_edge_that_parts(a, reach);
}

}  // namespace

bool coincide(const TrianglePoints& a, const TrianglePoints& b, const Tolerance& tolerance) {
    return overlap(Facet(a), Facet(b), std::min(tolerance.at(a), tolerance.at(b)));
}

std::vector<TrianglePair> find_overlaps(const TriangleMesh& mesh, const Tolerance& tolerance) {
    const BoxTree tree = BoxTree::of_triangles(mesh);
    std::vector<TrianglePair> pairs;
    // A pile of n faces has n² pairs.
    const std::size_t max_pairs = 500'000 + 16 * mesh.triangles.size();
    std::atomic<std::size_t> pair_count = 0;
#pragma omp parallel for schedule(dynamic, 512) if (mesh.triangles.size() > 512)
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (pair_count > max_pairs) continue;
        const Facet facet(mesh.points(mesh.triangles[t]));
        const double reach = tolerance.at(facet.points);
        const Box box = Box::around(facet.points).grown(reach);
        tree.search_box(box, [&](std::uint32_t other) {
            if (other <= t || mesh.triangles[other].front == mesh.triangles[t].front) return;
            const TrianglePoints points = mesh.points(mesh.triangles[other]);
            if (!box.overlaps(Box::around(points))) return;
            if (!overlap(facet, Facet(points), std::min(reach, tolerance.at(points)))) return;
            ++pair_count;
#pragma omp critical(nusselt_overlaps)
            pairs.insert(pairs.end(), {{to_index(t), other}, {other, to_index(t)}});
        });
    }
    if (pair_count > max_pairs)
        fail(ErrorCode::bad_input, "more than {} pairs of triangles coincide; remove the duplicate faces",
             max_pairs);
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

}  // namespace nusselt
