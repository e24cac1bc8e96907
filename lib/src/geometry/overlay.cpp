// Of coincident triangles, the one of lowest rank keeps the geometry. The others survive there only as the
// patch on its back.

#include "geometry/flat_region.hpp"
#include "geometry/repair.hpp"

namespace nusselt {

namespace {

struct Rivals {
    std::vector<Corners> above;  // They outrank the triangle.
    // Those that could stand on its back, by rank and patch.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Corners>> behind;
};

class Overlay {
public:
    Overlay(TriangleMesh& mesh, std::span<const std::uint32_t> ranks, const Tolerance& tolerance)
        : mesh_(mesh), ranks_(ranks), tolerance_(tolerance) {}

    std::vector<Covering> run() {
        const std::vector<TrianglePair> pairs = find_overlaps(mesh_, tolerance_);
        if (pairs.empty()) return {};
        auto pair = pairs.begin();
        for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
            Rivals rivals;
            for (; pair != pairs.end() && pair->first == t; ++pair) {
                weigh(mesh_.triangles[t], mesh_.triangles[pair->second], rivals);
            }
            cut(mesh_.triangles[t], rivals);
        }
        mesh_.triangles = std::move(result_);
        std::sort(coverings_.begin(), coverings_.end());
        coverings_.erase(std::unique(coverings_.begin(), coverings_.end()), coverings_.end());
        return std::move(coverings_);
    }

private:
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> standing(std::uint32_t patch) const {
        return {patch == no_patch ? no_patch : ranks_[patch], patch};
    }

    void weigh(const Triangle& triangle, const Triangle& other, Rivals& rivals) {
        const bool same_way =
            glm::dot(area_vector(mesh_.points(triangle)), area_vector(mesh_.points(other))) > 0;
        if (standing(other.front) < standing(triangle.front)) {
            rivals.above.push_back(other.corners);
            if (same_way) coverings_.emplace_back(other.front, triangle.front);
            return;
        }
        const std::uint32_t candidate = same_way ? other.back : other.front;
        if (standing(candidate) < standing(triangle.back)) {
            rivals.behind[standing(candidate)].push_back(other.corners);
        }
    }

    void cut(const Triangle& triangle, const Rivals& rivals) {
        if (rivals.above.empty() && rivals.behind.empty()) {
            result_.push_back(triangle);
            return;
        }
        const auto keep = [&](const std::vector<Corners>& pieces, std::uint32_t back) {
            for (const Corners& corners : pieces) result_.push_back({corners, triangle.front, back});
        };
        FlatRegion region(mesh_, triangle.corners, tolerance_.at(mesh_.points(triangle)) / 4);
        region.remove(rivals.above);
        for (const auto& [rank_and_patch, cover] : rivals.behind) {
            if (!region.empty()) keep(region.take(cover), rank_and_patch.second);
        }
        keep(region.take_rest(), triangle.back);
    }

    TriangleMesh& mesh_;
    std::span<const std::uint32_t> ranks_;
    Tolerance tolerance_;
    std::vector<Triangle> result_;
    std::vector<Covering> coverings_;
};

}  // namespace

std::vector<Covering> overlay(TriangleMesh& mesh, std::span<const std::uint32_t> patch_ranks,
                              const Tolerance& tolerance) {
    return Overlay(mesh, patch_ranks, tolerance).run();
}

}  // namespace nusselt
