#include "physics/radiosity/model.hpp"

#include <numbers>
#include <numeric>

namespace nusselt::radiosity {

using namespace transport;

namespace {

constexpr std::size_t min_patches = 12000;
// Light that varies by more than this share within a patch is worth a cut. Pictures find direct light at each
// pixel, but take the rest from the patches.
constexpr double notable_direct_contrast = 0.35;
constexpr double notable_gathered_contrast = 0.1;
constexpr int lamp_rays = 4;
// Only so many polygons, the largest, look around for the sky and for reflections.
constexpr std::size_t max_gathering_polygons = 16000;
constexpr int gathering_rays = 24;

struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = 0;

    void add(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    [[nodiscard]] double spread() const { return std::max(high - low, 0.0); }
    [[nodiscard]] double middle() const { return high - spread() / 2; }
};

// The light on a polygon, from its corners and its middle.
struct Probe {
    Range direct;
    Range gathered;
};

// The least of the `count` largest values; zero if no more than that are above zero.
double least_of_largest(std::span<const double> all, std::size_t count) {
    std::vector<double> values = collect<double>(all.size(), [&](std::size_t i, std::vector<double>& out) {
        if (all[i] > 0) out.push_back(all[i]);
    });
    if (values.size() <= count) return 0;
    const auto last = values.begin() + static_cast<std::ptrdiff_t>(count);
    std::nth_element(values.begin(), last, values.end(), std::greater());
    return *last;
}

// Cards with masks, such as leaves, cross each other and are lit in speckles. No cut would settle that.
bool has_mask(const ShadingScene& shading, std::uint32_t patch) {
    return static_cast<bool>(shading.material_of(shading.geometry().patches[patch].face).opacity_map);
}

class Refiner {
public:
    Refiner(const ShadingScene& shading, const Lighting& lighting)
        : shading_(shading), lighting_(lighting), light_(shading, lighting) {}

    // Each round may add as many polygons as a third of those at first: those where it matters most.
    void refine(std::vector<ConvexPolygon>& polygons, double size, int rounds) {
        const std::size_t max_cuts = std::max(polygons.size(), min_patches) / 9;
        resize_in_parallel(probes_, polygons.size());
        for (int round = 0; round < rounds; ++round) {
            size /= 2;
            probe(polygons, size);
            if (round == 0) measure_ambient(polygons);
            auto needs = vector_in_parallel<double>(polygons.size());
            parallel_for(needs.size(),
                         [&](std::size_t i) { needs[i] = need_of(polygons[i], probes_[i], size); });
            const double min_need = least_of_largest(needs, max_cuts);
            std::vector<std::uint32_t> part_counts(polygons.size());
            replace_each(polygons,
                         [&](std::size_t i, ConvexPolygon polygon, std::vector<ConvexPolygon>& parts) {
                             const std::size_t before = parts.size();
                             if (needs[i] > min_need) {
                                 const double half = std::max(size, polygon.size() / 2);
                                 subdivide(std::move(polygon), half, parts);
                             } else {
                                 parts.push_back(std::move(polygon));
                             }
                             part_counts[i] = to_index(parts.size() - before);
                         });
            if (round + 1 < rounds) keep_probes_of_uncut(part_counts);
        }
    }

private:
    void keep_probes_of_uncut(std::span<const std::uint32_t> part_counts) {
        std::vector<std::uint32_t> ends(part_counts.size());
        std::partial_sum(part_counts.begin(), part_counts.end(), ends.begin());
        auto kept = vector_in_parallel<std::optional<Probe>>(ends.back());
        parallel_for(ends.size(), [&](std::size_t i) {
            if (part_counts[i] == 1) kept[ends[i] - 1] = probes_[i];
        });
        probes_ = std::move(kept);
    }

    // The sky, the ground, or the first light that a surface sends back.
    [[nodiscard]] double seen_along(const Vec& origin, const Vec& direction) const {
        double share = 1;
        for (auto hit = shading_.caster.first_hit(origin, direction); hit;
             hit = shading_.caster.next_hit(origin, direction, *hit)) {
            const Vec point = origin + hit->distance * direction;
            if (!shading_.passes_light(hit->triangle)) return share * sent_from(*hit, point);
            share *= luminance(shading_.scatter_at(*hit, point, direction).passed);
            if (share < 0.05) return 0;
        }
        return share *
               luminance(to_vec(glm::dot(direction, shading_.up()) > 0 ? lighting_.sky : lighting_.ground));
    }

    [[nodiscard]] double sent_from(const Hit& hit, const Vec& point) const {
        const Geometry& geometry = shading_.geometry();
        const Triangle& triangle = geometry.mesh.triangles[hit.triangle];
        const std::uint32_t patch = hit.on_front ? triangle.front : triangle.back;
        if (patch == no_patch || geometry.patches[patch].is_blocker) return 0;
        const Material& material = lighting_.materials[shading_.appearance.material_of(patch)];
        const Vec normal =
            (hit.on_front ? 1.0 : -1.0) * glm::normalize(area_vector(geometry.mesh.points(triangle)));
        return luminance(
            (light_.is_lamp(patch) ? Vec(0) : to_vec(material.emission)) +
            to_vec(material.reflectance) *
                light_.irradiance(point + shading_.caster.clearance(point) * normal, normal, 1, 0));
    }

    // All points of a polygon look the same ways, so that only true differences between them show.
    [[nodiscard]] double gathered_at(const Vec& point, const Vec& normal) const {
        double sum = 0;
        for (int i = 0; i < gathering_rays; ++i) {
            const double share = (i + 0.5) / gathering_rays;
            sum += seen_along(
                point, std::sqrt(share) * tangent_of(normal, 2 * std::numbers::pi * std::numbers::phi * i) +
                           std::sqrt(1 - share) * normal);
        }
        return sum / gathering_rays;
    }

    [[nodiscard]] Probe probe_of(const ConvexPolygon& polygon, bool gathers) const {
        Probe probe;
        const Vec middle = polygon.middle();
        for (std::size_t i = 0; i <= polygon.corners.size(); ++i) {
            const bool is_corner = i < polygon.corners.size();
            const Vec point = is_corner ? glm::mix(polygon.corners[i], middle, 0.05) : middle;
            double direct = 0;
            double gathered = 0;
            for (const Vec& normal : {polygon.normal, -polygon.normal}) {
                const Vec origin = point + shading_.caster.clearance(point) * normal;
                direct += luminance(light_.irradiance(origin, normal, lamp_rays, 0));
                if (gathers && is_corner) gathered += gathered_at(origin, normal);
                if (polygon.back == no_patch) break;
            }
            probe.direct.add(direct);
            if (gathers && is_corner) probe.gathered.add(gathered);
        }
        return probe;
    }

    [[nodiscard]] bool can_cut(const ConvexPolygon& polygon, double size) const {
        return !shading_.geometry().patches[polygon.front].is_blocker && polygon.size() > 1.2 * size;
    }

    void probe(const std::vector<ConvexPolygon>& polygons, double size) {
        auto areas = vector_in_parallel<double>(polygons.size());
        parallel_for(areas.size(), [&](std::size_t i) {
            if (!probes_[i] && can_cut(polygons[i], size)) areas[i] = polygons[i].area();
        });
        const double min_gathering_area = least_of_largest(areas, max_gathering_polygons);
        const auto probe_one = [&](std::size_t i) {
            if (areas[i] > 0)
                probes_[i] = probe_of(
                    polygons[i], areas[i] > min_gathering_area && !has_mask(shading_, polygons[i].front));
        };
        parallel_for(areas.size(), probe_one, 64);
    }

    // The light that shadows will still have.
    void measure_ambient(const std::vector<ConvexPolygon>& polygons) {
        const Vec2 all = sum_in_parallel<Vec2>(polygons.size(), [&](std::size_t i) {
            return polygons[i].area() * Vec2(probes_[i] ? probes_[i]->direct.middle() : 0, 1);
        });
        ambient_ = 0.25 * luminance(to_vec(lighting_.sky)) + 0.5 * all.x / all.y;
    }

    [[nodiscard]] double need_of(const ConvexPolygon& polygon, const std::optional<Probe>& probe,
                                 double size) const {
        if (!probe) return 0;
        const auto& [direct, gathered] = *probe;
        const double darkest = direct.low + ambient_;
        double spread = direct.spread() > notable_direct_contrast * darkest ? direct.spread() : 0;
        if (gathered.spread() > notable_gathered_contrast * (darkest + gathered.middle()))
            spread += gathered.spread();
        return spread > 0 && can_cut(polygon, size) ? polygon.area() * spread : 0;
    }

    const ShadingScene& shading_;
    const Lighting& lighting_;
    DirectLight light_;
    std::vector<std::optional<Probe>> probes_;  // For each polygon, once it is large enough to be cut.
    double ambient_ = 0;
};

}  // namespace

PatchMesh cut_into_patches(const ShadingScene& shading, const Lighting& lighting, int refinement) {
    const double size =
        shading.scene->cutting.length().value_or(default_patch_size(shading.geometry(), min_patches));
    std::vector<ConvexPolygon> polygons = even_polygons(
        shading.geometry(), size, [&](std::uint32_t patch) { return has_mask(shading, patch); });
    Refiner(shading, lighting).refine(polygons, size, refinement);
    return assemble(*shading.scene, std::move(polygons));
}

}  // namespace nusselt::radiosity
