#include "physics/radiosity/model.hpp"

namespace nusselt::radiosity {

using namespace transport;

namespace {

constexpr std::size_t min_patches = 12000;
// Direct light that varies by more than this share within a patch is worth a cut.
constexpr double notable_contrast = 0.35;
constexpr int probe_rays = 4;

class Refiner {
public:
    Refiner(const ShadingScene& shading, const DirectLight& light, double ambient)
        : shading_(shading), light_(light), ambient_(ambient) {}

    // Each round may add as many polygons as a third of those at first: those where it matters most.
    void refine(std::vector<ConvexPolygon>& polygons, double size, int rounds) {
        const std::size_t max_cuts = std::max(polygons.size(), min_patches) / 9;
        for (int round = 0; round < rounds; ++round) {
            size /= 2;
            const std::vector<double> needs = needs_of(polygons, size, round == 0);
            std::vector<double> ranked = needs;
            const auto last =
                ranked.begin() + static_cast<std::ptrdiff_t>(std::min(max_cuts, ranked.size() - 1));
            std::nth_element(ranked.begin(), last, ranked.end(), std::greater());
            const double min_need = max_cuts < ranked.size() ? *last : 0;
            replace_each(polygons,
                         [&](std::size_t i, ConvexPolygon polygon, std::vector<ConvexPolygon>& parts) {
                             const double half = std::max(size, polygon.size() / 2);
                             needs[i] > min_need ? subdivide(std::move(polygon), half, parts)
                                                 : parts.push_back(std::move(polygon));
                         });
        }
    }

private:
    struct Range {
        double low = std::numeric_limits<double>::infinity();
        double high = 0;
    };

    [[nodiscard]] Range light_on(const ConvexPolygon& polygon) const {
        Range range;
        const Vec middle = polygon.middle();
        for (std::size_t i = 0; i <= polygon.corners.size(); ++i) {
            const Vec point =
                i < polygon.corners.size() ? glm::mix(polygon.corners[i], middle, 0.05) : middle;
            double value = 0;
            for (const Vec& normal : {polygon.normal, -polygon.normal}) {
                value += luminance(light_.irradiance(point + shading_.caster.clearance(point) * normal,
                                                     normal, probe_rays, 0));
                if (polygon.back == no_patch) break;
            }
            range = {std::min(range.low, value), std::max(range.high, value)};
        }
        return range;
    }

    std::vector<double> needs_of(const std::vector<ConvexPolygon>& polygons, double size, bool is_first) {
        std::vector<Range> ranges(polygons.size(), {0, 0});
#pragma omp parallel for schedule(dynamic, 64)
        for (std::size_t i = 0; i < polygons.size(); ++i) {
            if (!shading_.geometry().patches[polygons[i].front].is_blocker && polygons[i].size() > 1.2 * size)
                ranges[i] = light_on(polygons[i]);
        }
        std::vector<double> needs(polygons.size());
        double area = 0;
        double flux = 0;
        for (std::size_t i = 0; i < polygons.size(); ++i) {
            area += needs[i] = polygons[i].area();
            flux += needs[i] * (ranges[i].low + ranges[i].high) / 2;
        }
        if (is_first) ambient_ += 0.5 * flux / area;
        for (std::size_t i = 0; i < polygons.size(); ++i) {
            const auto [low, high] = ranges[i];
            needs[i] *= high - low > notable_contrast * (low + ambient_) ? high - low : 0;
        }
        return needs;
    }

    const ShadingScene& shading_;
    const DirectLight& light_;
    double ambient_;
};

}  // namespace

PatchMesh cut_into_patches(const ShadingScene& shading, const DirectLight& light, double ambient,
                           int refinement) {
    const double size =
        shading.scene->cutting.length().value_or(default_patch_size(shading.geometry(), min_patches));
    std::vector<ConvexPolygon> polygons = even_polygons(shading.geometry(), size);
    if (!light.is_dark()) Refiner(shading, light, ambient).refine(polygons, size, refinement);
    return assemble(*shading.scene, polygons);
}

}  // namespace nusselt::radiosity
