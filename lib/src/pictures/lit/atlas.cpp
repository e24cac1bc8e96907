#include "pictures/lit/atlas.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"

#include <stb_rect_pack.h>

namespace nusselt::pictures {

namespace {

void require_side(double side, double density) {
    if (side <= max_texture_side) return;
    fail(ErrorCode::bad_input,
         "at {:g} texels for each unit, the lightmap would be {:.0f} across, and the limit is {}", density,
         side, max_texture_side);
}

}  // namespace

Atlas lay_out_charts(const Geometry& geometry, double texel_density, int padding) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.is_blocker ? 0 : patch.area;
    require_side(std::max(std::sqrt(area), geometry.size / 1e4) * texel_density, texel_density);
    std::vector<Chart> charts = make_charts(
        geometry.mesh, texel_density,
        [&](std::uint32_t triangle, bool back) { return shown_patch(geometry, triangle, back) != no_patch; });
    for (Chart& chart : charts) chart.size = glm::ceil(chart.size) + 2.0 * padding;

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

    Atlas atlas{0, 0, padding, {}};
    double height = 0;
    for (std::size_t i = 0; i < charts.size(); ++i) {
        height = std::max(height, places[i].y + charts[i].size.y);
        for (MappedTriangle& mapped : charts[i].triangles) {
            for (Vec2& corner : mapped.corners) corner += Vec2(places[i].x + padding, places[i].y + padding);
            atlas.triangles.push_back(mapped);
        }
    }
    require_side(height, texel_density);
    atlas.width = static_cast<int>(width);
    atlas.height = static_cast<int>(height);
    return atlas;
}

std::optional<Atlas> adopt_layout(const radiosity::ShadingScene& shading, int side, int padding) {
    const Geometry& geometry = shading.geometry();
    Atlas atlas{side, side, padding, {}};
    Occupancy occupancy;
    double area = 0;
    double faulty_area = 0;
    for (std::uint32_t number = 0; number < 2 * geometry.mesh.triangles.size(); ++number) {
        MappedTriangle mapped{number / 2, number % 2 == 1, {}};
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
