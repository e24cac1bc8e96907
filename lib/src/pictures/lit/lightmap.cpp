#include "pictures/lit/lightmap.hpp"

#include "base/access.hpp"
#include "base/limits.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/exposure.hpp"

namespace nusselt {

using namespace pictures;

namespace {

constexpr std::uint32_t no_owner = 0xFFFFFFFF;
constexpr std::uint32_t samples_per_texel = 4;
constexpr int rays_per_sample = 6;
// Of a square map, this share goes to charts, and the rest to their padding and the gaps.
constexpr double default_filling = 0.6;

// The shares of the corners in the triangle's nearest point.
Vec nearest_shares(const std::array<Vec2, 3>& corners, const Vec2& point) {
    const Vec inside = Vec(turn_of(corners[1], corners[2], point), turn_of(corners[2], corners[0], point),
                           turn_of(corners[0], corners[1], point)) /
                       turn_of(corners[0], corners[1], corners[2]);
    if (is_finite(inside) && std::min({inside.x, inside.y, inside.z}) >= 0) return inside;
    Vec best(1, 0, 0);
    double min_distance = glm::distance(corners[0], point);
    for (int i = 0; i < 3; ++i) {
        const Vec2 edge = corners[(i + 1) % 3] - corners[i];
        const double along = std::clamp(glm::dot(point - corners[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
        const double distance = glm::distance(corners[i] + along * edge, point);
        if (!(distance < min_distance)) continue;
        min_distance = distance;
        best = Vec(0);
        best[i] = 1 - along;
        best[(i + 1) % 3] = along;
    }
    return best;
}

template <typename Point>
Point blend(const std::array<Point, 3>& corners, const Vec& shares) {
    return shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2];
}

// Each texel goes to the nearest mapped, which pads the charts.
std::vector<std::uint32_t> assign_texels(const Atlas& atlas) {
    std::vector<std::uint32_t> triangles(static_cast<std::size_t>(atlas.width) * atlas.height, no_owner);
    std::vector<float> distances(triangles.size(), chart_padding + 0.5F);
    for (std::uint32_t mapped = 0; mapped < atlas.triangles.size(); ++mapped) {
        const std::array<Vec2, 3>& corners = atlas.triangles[mapped].corners;
        for_texels_near(corners, chart_padding, [&](int x, int y) {
            const std::size_t texel = static_cast<std::size_t>(y) * atlas.width + x;
            if (x < 0 || y < 0 || x >= atlas.width || y >= atlas.height || distances[texel] == 0) return;
            const Vec2 middle(x + 0.5, y + 0.5);
            const auto distance =
                static_cast<float>(glm::distance(blend(corners, nearest_shares(corners, middle)), middle));
            if (distance < distances[texel])
                std::tie(distances[texel], triangles[texel]) = std::pair(distance, mapped);
        });
    }
    return triangles;
}

class Painter {
public:
    Painter(const detail::SolutionData& solution, const Atlas& atlas, Quantity quantity, bool indirect_only)
        : shader_(solution),
          mesh_(solution.model->shading->geometry().mesh),
          atlas_(atlas),
          quantity_(quantity),
          indirect_only_(indirect_only),
          owners_(assign_texels(atlas)),
          values_(owners_.size(), glm::vec4(0)) {}

    Image run() {
#pragma omp parallel for schedule(dynamic, 1024)
        for (std::size_t texel = 0; texel < owners_.size(); ++texel) {
            if (owners_[texel] != no_owner) values_[texel] = shade(texel);
        }
        for (int ring = 0; ring < chart_padding; ++ring) spread_into_buried();
        Image image{atlas_.width, atlas_.height};
        image.pixels.reserve(3 * values_.size());
        for (const glm::vec4& value : values_)
            image.pixels.insert(image.pixels.end(), {value.x, value.y, value.z});
        return image;
    }

private:
    // The last component is 0 if all of the texel is buried, and else 1.
    [[nodiscard]] glm::vec4 shade(std::size_t texel) const {
        const Atlas::MappedTriangle& mapped = atlas_.triangles[owners_[texel]];
        const TrianglePoints points = mesh_.points(mesh_.triangles[mapped.triangle]);
        const Vec2 corner(texel % atlas_.width, texel / atlas_.width);
        const auto first_number =
            static_cast<std::uint32_t>(RowRandom(0, texel).bits() % 4096) * samples_per_texel;
        glm::dvec4 sum{0};
        for (std::uint32_t i = 0; i < samples_per_texel; ++i) {
            const Vec2 within =
                (Vec2(i, (i * 2 + i / 2 * 3 + 1) % samples_per_texel) + 0.5) / double{samples_per_texel};
            // Right on an edge, a shadow ray would graze the wall that stands there.
            const Vec shares = glm::mix(nearest_shares(mapped.corners, corner + within), Vec(1.0 / 3), 1e-3);
            const Spot spot{mapped.triangle, mapped.back, blend(points, shares)};
            auto [irradiance, is_buried] = shader_.gathered(spot);
            if (is_buried) continue;
            if (!indirect_only_) irradiance += shader_.direct(spot, rays_per_sample, first_number + i);
            sum += glm::dvec4(
                quantity_ == Quantity::radiosity ? shader_.radiosity(spot, irradiance) : irradiance, 1);
        }
        return sum.w > 0 ? sum / sum.w : sum;
    }

    // Filtering would draw the black from under a box out into a halo around it.
    void spread_into_buried() {
        const std::vector<glm::vec4> before = values_;
        const auto width = static_cast<std::size_t>(atlas_.width);
#pragma omp parallel for
        for (std::size_t texel = 0; texel < owners_.size(); ++texel) {
            if (owners_[texel] == no_owner || before[texel].w > 0) continue;
            glm::vec4 sum{0};
            for (std::size_t i = 0; i < 9; ++i) {
                const std::size_t other = texel + (i / 3) * width + i % 3 - width - 1;
                if (other < before.size()) sum += before[other];
            }
            if (sum.w > 0) values_[texel] = sum / sum.w;
        }
    }

    Shader shader_;
    const TriangleMesh& mesh_;
    const Atlas& atlas_;
    Quantity quantity_;
    bool indirect_only_;
    std::vector<std::uint32_t> owners_;
    std::vector<glm::vec4> values_;
};

}  // namespace

Atlas pictures::choose_atlas(const radiosity::ShadingScene& shading, const LightmapOptions& options,
                             std::vector<std::string>& warnings) {
    if (options.size < 1 || options.size > max_texture_side)
        fail(ErrorCode::bad_input, "the side of a lightmap must be 1 to {}, not {}", max_texture_side,
             options.size);
    if (options.texel_density && !(*options.texel_density > 0))
        fail(ErrorCode::bad_input, "the texel density must be above zero, not {}", *options.texel_density);
    const std::vector<Patch>& patches = shading.geometry().patches;
    if (!options.texel_density && !shading.scene->source.lightmap_uvs.empty()) {
        if (std::optional<Atlas> own = adopt_layout(shading, options.size)) {
            if (std::any_of(patches.begin(), patches.end(), [](const Patch& patch) { return patch.is_back; }))
                warnings.emplace_back(
                    "the backs of two-sided faces are not in the mesh's lightmap layout; --texel-density "
                    "makes one that has them");
            return std::move(*own);
        }
        warnings.emplace_back(
            "faces overlap in the second UV set, lack it, or lie outside 0 to 1, so the lightmap has a "
            "layout of its own");
    }
    double area = 0;
    for (const Patch& patch : patches) area += patch.is_blocker ? 0 : patch.area;
    return lay_out_charts(shading.geometry(),
                          options.texel_density.value_or(options.size * std::sqrt(default_filling / area)));
}

Image pictures::paint(const detail::SolutionData& solution, const Atlas& atlas, Quantity quantity,
                      bool indirect_only) {
    const ThreadLimit limit(solution.report.threads);
    return Painter(solution, atlas, quantity, indirect_only).run();
}

Lightmap bake_lightmap(const Solution& solution, const LightmapOptions& options) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    Lightmap lightmap;
    lightmap.irradiance = paint(data, choose_atlas(*data.model->shading, options, lightmap.warnings),
                                Quantity::irradiance, options.indirect_only);
    lightmap.irradiance.exposure = exposure_for(solution);
    return lightmap;
}

}  // namespace nusselt
