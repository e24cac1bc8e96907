#include "pictures/lit/charts.hpp"

#include "geometry/adjacency.hpp"

namespace nusselt::pictures {

namespace {

// Within a chart, faces turn from its plane by at most 45 degrees.
constexpr double chart_cosine = 0.707;

using IsWanted = std::function<bool(std::uint32_t, bool)>;

class ChartMaker {
public:
    ChartMaker(const TriangleMesh& mesh, double density, const IsWanted& is_wanted)
        : is_wanted_(is_wanted),
          mesh_(mesh),
          density_(density),
          partners_(pair_sides(mesh_)),
          is_placed_(2 * mesh_.triangles.size()) {}

    // Large triangles seed first, since they set a chart's plane best.
    std::vector<Chart> run() {
        std::vector<std::pair<double, std::uint32_t>> seeds;
        for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t)
            seeds.emplace_back(-glm::length(area_vector(points_of(t))), t);
        std::sort(seeds.begin(), seeds.end());
        std::vector<Chart> charts;
        for (const auto& [area, triangle] : seeds) {
            for (const bool back : {false, true}) {
                if (is_free(triangle, back)) charts.push_back(settled(grow_from(triangle, back)));
            }
        }
        return charts;
    }

private:
    [[nodiscard]] TrianglePoints points_of(std::uint32_t triangle) const {
        return mesh_.points(mesh_.triangles[triangle]);
    }

    [[nodiscard]] bool is_free(std::uint32_t triangle, bool back) const {
        return !is_placed_[2 * triangle + (back ? 1 : 0)] && is_wanted_(triangle, back);
    }

    std::vector<MappedTriangle> grow_from(std::uint32_t seed, bool seed_back) {
        const auto normal_of = [&](std::uint32_t triangle, bool back) {
            return (back ? -1.0 : 1.0) * glm::normalize(area_vector(points_of(triangle)));
        };
        const Vec normal = normal_of(seed, seed_back);
        const Vec origin = points_of(seed)[0];
        const Vec u = density_ * tangent_of(normal, 0);
        const Vec v = glm::cross(u, normal);
        std::vector<MappedTriangle> triangles;
        Occupancy occupancy;
        const auto try_to_add = [&](std::uint32_t triangle, bool back) {
            MappedTriangle mapped{triangle, back, {}};
            const TrianglePoints points = points_of(triangle);
            for (std::size_t i = 0; i < 3; ++i)
                mapped.corners[i] = {glm::dot(points[i] - origin, u), glm::dot(points[i] - origin, v)};
            // A ramp or a spiral comes back over itself.
            if (!occupancy.take(mapped.corners)) return;
            is_placed_[2 * triangle + (back ? 1 : 0)] = true;
            triangles.push_back(mapped);
        };
        try_to_add(seed, seed_back);
        for (std::size_t next = 0; next < 3 * triangles.size(); ++next) {
            const std::uint32_t side = 3 * triangles[next / 3].triangle + to_index(next % 3);
            const std::uint32_t partner = partners_[side];
            if (partner >= crowded_side) continue;
            const bool back = triangles[next / 3].back == run_opposite(mesh_, side, partner);
            if (is_free(partner / 3, back) && glm::dot(normal_of(partner / 3, back), normal) > chart_cosine)
                try_to_add(partner / 3, back);
        }
        return triangles;
    }

    // Turned to whichever edge of its seed gives the smallest bounds, and moved to the origin.
    static Chart settled(std::vector<MappedTriangle> triangles) {
        const auto turned = [](const Vec2& point, const Vec2& axis) {
            return Vec2(glm::dot(point, axis), turn_of(Vec2(0), axis, point));
        };
        Vec2 best_axis(1, 0);
        Box best;
        for (std::size_t i = 0; i < 6; ++i) {
            const Vec2 edge = glm::normalize(triangles[0].corners[(i + 1) % 3] - triangles[0].corners[i % 3]);
            const Vec2 axis = i < 3 ? edge : Vec2(-edge.y, edge.x);
            Box bounds;
            for (const MappedTriangle& mapped : triangles) {
                for (const Vec2& corner : mapped.corners) bounds.add(Vec(turned(corner, axis), 0));
            }
            const auto cost = [](const Box& box) { return (box.size().x + 1) * (box.size().y + 1.001); };
            if (i == 0 || (bounds.size().x >= bounds.size().y * (1 - 1e-9) &&
                           (best.size().x < best.size().y || cost(bounds) < cost(best))))
                std::tie(best, best_axis) = std::pair(bounds, axis);
        }
        for (MappedTriangle& mapped : triangles) {
            for (Vec2& corner : mapped.corners) corner = turned(corner, best_axis) - Vec2(best.low);
        }
        return {std::move(triangles), Vec2(best.size())};
    }

    const IsWanted& is_wanted_;
    const TriangleMesh& mesh_;
    double density_;
    std::vector<std::uint32_t> partners_;
    std::vector<bool> is_placed_;
};

}  // namespace

std::vector<Chart> make_charts(const TriangleMesh& mesh, double density, const IsWanted& is_wanted) {
    return ChartMaker(mesh, density, is_wanted).run();
}

}  // namespace nusselt::pictures
