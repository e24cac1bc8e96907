#include "pictures/lit/atlas.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "geometry/adjacency.hpp"

#include <stb_rect_pack.h>

#include <unordered_set>

namespace nusselt::pictures {

namespace {

// Within a chart, faces turn from its plane by at most 45 degrees.
constexpr double chart_cosine = 0.707;

// The texels whose middles lie in some triangle.
class Occupancy {
public:
    // Returns false, and takes none, if one of them is taken.
    bool take(const std::array<Vec2, 3>& corners) {
        const double whole = turn_of(corners[0], corners[1], corners[2]);
        covered_.clear();
        for_texels_near(corners, 0, [&](int x, int y) {
            const Vec2 middle(x + 0.5, y + 0.5);
            const auto share = [&](std::size_t i) {
                return turn_of(corners[i], corners[(i + 1) % 3], middle) / whole;
            };
            if (share(0) > 1e-4 && share(1) > 1e-4 && share(2) > 1e-4)
                covered_.push_back(std::int64_t{y} * (std::int64_t{1} << 32) + x);
        });
        if (std::any_of(covered_.begin(), covered_.end(),
                        [&](std::int64_t texel) { return taken_.contains(texel); }))
            return false;
        taken_.insert(covered_.begin(), covered_.end());
        return true;
    }

private:
    std::unordered_set<std::int64_t> taken_;
    std::vector<std::int64_t> covered_;
};

struct Chart {
    std::vector<Atlas::MappedTriangle> triangles;
    Vec2 size{0};  // In whole texels, with the padding. It is at least as wide as high.
};

class ChartMaker {
public:
    ChartMaker(const Geometry& geometry, double density)
        : geometry_(geometry),
          mesh_(geometry.mesh),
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
        return !is_placed_[2 * triangle + (back ? 1 : 0)] &&
               shown_patch(geometry_, triangle, back) != no_patch;
    }

    std::vector<Atlas::MappedTriangle> grow_from(std::uint32_t seed, bool seed_back) {
        const auto normal_of = [&](std::uint32_t triangle, bool back) {
            return (back ? -1.0 : 1.0) * glm::normalize(area_vector(points_of(triangle)));
        };
        const Vec normal = normal_of(seed, seed_back);
        const Vec origin = points_of(seed)[0];
        const Vec u = density_ * tangent_of(normal, 0);
        const Vec v = glm::cross(u, normal);
        std::vector<Atlas::MappedTriangle> triangles;
        Occupancy occupancy;
        const auto try_to_add = [&](std::uint32_t triangle, bool back) {
            Atlas::MappedTriangle mapped{triangle, back, {}};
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
    static Chart settled(std::vector<Atlas::MappedTriangle> triangles) {
        const auto turned = [](const Vec2& point, const Vec2& axis) {
            return Vec2(glm::dot(point, axis), turn_of(Vec2(0), axis, point));
        };
        Vec2 best_axis(1, 0);
        Box best;
        for (std::size_t i = 0; i < 6; ++i) {
            const Vec2 edge = glm::normalize(triangles[0].corners[(i + 1) % 3] - triangles[0].corners[i % 3]);
            const Vec2 axis = i < 3 ? edge : Vec2(-edge.y, edge.x);
            Box bounds;
            for (const Atlas::MappedTriangle& mapped : triangles) {
                for (const Vec2& corner : mapped.corners) bounds.add(Vec(turned(corner, axis), 0));
            }
            const auto cost = [](const Box& box) { return (box.size().x + 1) * (box.size().y + 1.001); };
            if (i == 0 || (bounds.size().x >= bounds.size().y * (1 - 1e-9) &&
                           (best.size().x < best.size().y || cost(bounds) < cost(best))))
                std::tie(best, best_axis) = std::pair(bounds, axis);
        }
        for (Atlas::MappedTriangle& mapped : triangles) {
            for (Vec2& corner : mapped.corners)
                corner = turned(corner, best_axis) - Vec2(best.low) + double{chart_padding};
        }
        return {std::move(triangles), glm::ceil(Vec2(best.size())) + 2.0 * chart_padding};
    }

    const Geometry& geometry_;
    const TriangleMesh& mesh_;
    double density_;
    std::vector<std::uint32_t> partners_;
    std::vector<bool> is_placed_;
};

void require_side(double side, double density) {
    if (side <= max_texture_side) return;
    fail(ErrorCode::bad_input,
         "at {:g} texels for each unit, the lightmap would be {:.0f} across, and the limit is {}", density,
         side, max_texture_side);
}

}  // namespace

Atlas lay_out_charts(const Geometry& geometry, double texel_density) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.is_blocker ? 0 : patch.area;
    require_side(std::max(std::sqrt(area), geometry.size / 1e4) * texel_density, texel_density);
    std::vector<Chart> charts = ChartMaker(geometry, texel_density).run();

    double width = 0;
    double texels = 0;
    for (const Chart& chart : charts) {
        width = std::max(width, chart.size.x);
        texels += chart.size.x * chart.size.y;
    }
    width = std::ceil(std::max(width, std::sqrt(1.1 * texels)));

    require_side(width, texel_density);

    std::vector<stbrp_rect> places;
    places.reserve(charts.size());
    for (const Chart& chart : charts)
        places.push_back({0, static_cast<int>(chart.size.x), static_cast<int>(chart.size.y), 0, 0, 0});
    std::vector<stbrp_node> skyline(static_cast<std::size_t>(width));
    stbrp_context packer{};
    stbrp_init_target(&packer, static_cast<int>(width), 1 << 29, skyline.data(),
                      static_cast<int>(skyline.size()));
    stbrp_pack_rects(&packer, places.data(), static_cast<int>(places.size()));

    Atlas atlas;
    double height = 0;
    for (std::size_t i = 0; i < charts.size(); ++i) {
        height = std::max(height, places[i].y + charts[i].size.y);
        for (Atlas::MappedTriangle& mapped : charts[i].triangles) {
            for (Vec2& corner : mapped.corners) corner += Vec2(places[i].x, places[i].y);
            atlas.triangles.push_back(mapped);
        }
    }
    require_side(height, texel_density);
    atlas.width = static_cast<int>(width);
    atlas.height = static_cast<int>(height);
    return atlas;
}

std::optional<Atlas> adopt_layout(const radiosity::ShadingScene& shading, int side) {
    const Geometry& geometry = shading.geometry();
    Atlas atlas{side, side, {}};
    Occupancy occupancy;
    double area = 0;
    double faulty_area = 0;
    for (std::uint32_t number = 0; number < 2 * geometry.mesh.triangles.size(); ++number) {
        Atlas::MappedTriangle mapped{number / 2, number % 2 == 1, {}};
        const std::uint32_t patch = shown_patch(geometry, mapped.triangle, mapped.back);
        // The layout has no room for the back of a two-sided face.
        if (patch == no_patch || geometry.patches[patch].is_back) continue;
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[mapped.triangle]);
        for (std::size_t i = 0; i < 3; ++i) {
            const Uv uv = shading.appearance.uv_at(shading.scene->source.lightmap_uvs, patch, points[i]);
            if (!(std::abs(uv[0] - 0.5) < 0.501 && std::abs(uv[1] - 0.5) < 0.501)) return {};
            mapped.corners[i] = static_cast<double>(side) * Vec2(uv[0], uv[1]);
        }
        area += glm::length(area_vector(points));
        if (turn_of(mapped.corners[0], mapped.corners[1], mapped.corners[2]) == 0 ||
            !occupancy.take(mapped.corners))
            faulty_area += glm::length(area_vector(points));
        atlas.triangles.push_back(mapped);
    }
    return faulty_area > 0.01 * area ? std::nullopt : std::optional(std::move(atlas));
}

}  // namespace nusselt::pictures
