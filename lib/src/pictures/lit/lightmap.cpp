#include "pictures/lit/lightmap.hpp"

#include "base/access.hpp"
#include "base/limits.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/exposure.hpp"

namespace nusselt {

using namespace pictures;

namespace {

constexpr int max_padding = 64;
// Of a square map, this share goes to charts, and the rest to their padding and the gaps.
constexpr double default_filling = 0.6;

}  // namespace

void pictures::check_lightmap_options(const LightmapOptions& options) {
    if (options.size < 1 || options.size > max_texture_side)
        fail(ErrorCode::bad_input, "the side of a lightmap must be 1 to {}, not {}", max_texture_side,
             options.size);
    if (options.texel_density && !(*options.texel_density > 0))
        fail(ErrorCode::bad_input, "the texel density must be above zero, not {}", *options.texel_density);
    if (options.padding && (*options.padding < 1 || *options.padding > max_padding))
        fail(ErrorCode::bad_input, "the padding must be 1 to {} texels, not {}", max_padding,
             *options.padding);
}

Atlas pictures::choose_atlas(const radiosity::ShadingScene& shading, const LightmapOptions& options,
                             std::vector<std::string>& warnings) {
    check_lightmap_options(options);
    const int padding = options.padding.value_or(default_padding);
    const std::vector<Patch>& patches = shading.geometry().patches;
    if (!options.texel_density && !shading.scene->source.lightmap_uvs.empty()) {
        if (std::optional<Atlas> own = adopt_layout(shading, options.size, padding)) {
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
                          options.texel_density.value_or(options.size * std::sqrt(default_filling / area)),
                          padding);
}

Image pictures::paint(const detail::SolutionData& solution, const Atlas& atlas, Quantity quantity,
                      const LightmapOptions& options) {
    const ThreadLimit limit(solution.report.threads);
    const Geometry& geometry = solution.model->shading->geometry();
    LightmapPage page{atlas.width, atlas.height, atlas.padding};
    for (const auto& [triangle, back, corners] : atlas.triangles) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[triangle]);
        const Patch& patch = geometry.patches[shown_patch(geometry, triangle, back)];
        page.pieces.push_back({patch.face, points, (back ? -1.0 : 1.0) * glm::normalize(area_vector(points)),
                               corners, triangle, patch.is_back});
    }
    return paint(Shader(solution, options.shadow_effort), page, quantity, options);
}

Lightmap bake_lightmap(const Solution& solution, const LightmapOptions& options) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    Lightmap lightmap;
    lightmap.irradiance = paint(data, choose_atlas(*data.model->shading, options, lightmap.warnings),
                                Quantity::irradiance, options);
    lightmap.irradiance.exposure = exposure_for(solution);
    return lightmap;
}

}  // namespace nusselt
