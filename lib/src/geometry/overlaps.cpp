// Each triangle looks for others in the tree. One whose box meets too many is crowded, and gives up: those
// that are not crowded find it, and a partition of space finds the pairs among the crowded.
#include "geometry/repair.hpp"

#include "base/fail.hpp"
#include "geometry/sorting.hpp"
#include "geometry/triangle_partition.hpp"

#include <mutex>
#include <optional>

namespace nusselt {

namespace {

constexpr std::size_t task_triangles = 1024;
// So many neighbours share one search.
constexpr std::size_t cluster_triangles = 16;
constexpr std::size_t max_cluster_nodes = 160;
constexpr std::size_t max_triangle_nodes = 160;
constexpr std::size_t max_close_triangles = 64;

class OverlapSearch {
public:
    OverlapSearch(const TriangleMesh& mesh, const BoxTree& tree, const Tolerance& tolerance)
        : mesh_(mesh), tree_(tree), tolerance_(tolerance), is_crowded_(mesh.triangles.size()) {}

    std::vector<TrianglePair> run() {
        const std::vector<std::size_t> tasks = tree_.subtrees(task_triangles);
        const auto search = [&](std::size_t task, std::vector<TrianglePair>& out) {
            Neighbours neighbours;
            for (const std::size_t cluster : tree_.subtrees(cluster_triangles, tasks[task]))
                search_around(tree_.box_of(cluster), tree_.items_of(cluster), neighbours, out);
        };
        std::vector<TrianglePair> pairs = collect<TrianglePair>(tasks.size(), search, 1);
        for (std::size_t i = pairs.size(); i > 0; --i) {
            const auto [finder, found] = pairs[i - 1];
            if (is_crowded_[found] != 0) pairs.emplace_back(found, finder);
        }
        add_crowded_pairs(pairs);
        if (is_over_limit())
            fail(ErrorCode::bad_input, "more than {} pairs of triangles coincide; remove the duplicate faces",
                 max_pairs());

        RawVector<KeyedIndex> keys(pairs.size());
        parallel_for(keys.size(), [&](std::size_t i) {
            keys[i] = {std::uint64_t{pairs[i].first} << 32 | pairs[i].second, 0};
        });
        sort_by_key(keys);
        parallel_for(keys.size(), [&](std::size_t i) {
            pairs[i] = {to_index(keys[i].key >> 32), to_index(keys[i].key)};
        });
        return pairs;
    }

private:
    // The triangles near a place. Their planes are worked out when first needed.
    struct Neighbours {
        std::vector<std::uint32_t> numbers;
        std::vector<Box> boxes;
        std::vector<std::optional<PlanarTriangle>> planar;
        std::vector<std::uint32_t> close;  // The places of those that meet one triangle's box.
    };

    // A pile of n faces has n² pairs.
    [[nodiscard]] std::size_t max_pairs() const { return 500'000 + 16 * mesh_.triangles.size(); }
    [[nodiscard]] bool is_over_limit() const { return ordered_pairs_ > 2 * max_pairs(); }

    bool gather(const Box& around, std::size_t max_nodes, Neighbours& neighbours) const {
        if (!tree_.list_near(around, max_nodes, neighbours.numbers)) return false;
        neighbours.boxes.clear();
        for (const std::uint32_t t : neighbours.numbers) {
            const Box box = Box::around(mesh_.points(mesh_.triangles[t]));
            if (!box.overlaps(around)) continue;
            neighbours.numbers[neighbours.boxes.size()] = t;
            neighbours.boxes.push_back(box);
        }
        neighbours.close.resize(neighbours.boxes.size());
        neighbours.planar.resize(std::max(neighbours.planar.size(), neighbours.boxes.size()));
        for (std::size_t i = 0; i < neighbours.boxes.size(); ++i) neighbours.planar[i].reset();
        return true;
    }

    void search_around(const Box& bounds, std::span<const std::uint32_t> members, Neighbours& neighbours,
                       std::vector<TrianglePair>& pairs) {
        if (is_over_limit()) return;
        const std::size_t before = pairs.size();
        const bool is_shared =
            gather(bounds.grown(tolerance_.at(glm::length(bounds.size()))), max_cluster_nodes, neighbours);
        for (const std::uint32_t t : members) {
            const PlanarTriangle triangle(mesh_.points(mesh_.triangles[t]), tolerance_);
            // Boxes that only touch from the side hold no common area.
            Vec margin(-triangle.reach() / 1024);
            margin[largest_axis(triangle.normal())] = triangle.reach();
            const Box tight = Box::around(triangle.points());
            const Box around{tight.low - margin, tight.high + margin};
            const bool is_near_known = is_shared || gather(around, max_triangle_nodes, neighbours);
            if (!is_near_known || !compare(t, triangle, around, neighbours, pairs)) is_crowded_[t] = 1;
        }
        if (pairs.size() > before) ordered_pairs_ += pairs.size() - before;
    }

    // Does nothing, and returns false, if too many are close.
    bool compare(std::uint32_t t, const PlanarTriangle& triangle, const Box& around, Neighbours& neighbours,
                 std::vector<TrianglePair>& pairs) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < neighbours.boxes.size(); ++i) {
            neighbours.close[count] = to_index(i);
            count += around.overlaps(neighbours.boxes[i]) ? 1 : 0;
        }
        if (count > max_close_triangles) return false;
        for (const std::uint32_t i : std::span(neighbours.close).first(count)) {
            const Triangle& other = mesh_.triangles[neighbours.numbers[i]];
            if (other.front == mesh_.triangles[t].front) continue;
            std::optional<PlanarTriangle>& planar = neighbours.planar[i];
            if (!planar) planar.emplace(mesh_.points(other), tolerance_);
            if (triangle.coincides_with(*planar)) pairs.emplace_back(t, neighbours.numbers[i]);
        }
        return true;
    }

    void add_crowded_pairs(std::vector<TrianglePair>& pairs) {
        const auto crowded =
            collect<std::uint32_t>(is_crowded_.size(), [&](std::size_t t, std::vector<std::uint32_t>& out) {
                if (is_crowded_[t] != 0) out.push_back(to_index(t));
            });
        RawVector<PlanarTriangle> triangles(crowded.size());
        RawVector<std::uint32_t> patches(crowded.size());
        parallel_for(crowded.size(), [&](std::size_t i) {
            triangles[i] = {mesh_.points(mesh_.triangles[crowded[i]]), tolerance_};
            patches[i] = mesh_.triangles[crowded[i]].front;
        });
        std::mutex mutex;
        for_each_coincident_pair(triangles, patches, tolerance_, [&](std::uint32_t a, std::uint32_t b) {
            const std::lock_guard lock(mutex);
            pairs.insert(pairs.end(), {{crowded[a], crowded[b]}, {crowded[b], crowded[a]}});
            ordered_pairs_ += 2;
            return !is_over_limit();
        });
    }

    const TriangleMesh& mesh_;
    const BoxTree& tree_;
    Tolerance tolerance_;
    std::vector<std::uint8_t> is_crowded_;
    std::atomic<std::size_t> ordered_pairs_ = 0;
};

}  // namespace

bool coincide(const TrianglePoints& a, const TrianglePoints& b, const Tolerance& tolerance) {
    return PlanarTriangle(a, tolerance).coincides_with({b, tolerance});
}

std::vector<TrianglePair> find_overlaps(const TriangleMesh& mesh, const BoxTree& tree,
                                        const Tolerance& tolerance) {
    return OverlapSearch(mesh, tree, tolerance).run();
}

}  // namespace nusselt
