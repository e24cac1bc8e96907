#include "physics/thermal/sunlight.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/random.hpp"
#include "engine/engine_state.hpp"
#include "geometry/first_hit.hpp"
#include "physics/thermal/conditions.hpp"

#include <numbers>

namespace nusselt::thermal {

namespace {

// Of the points that look for the sun, over the whole scene and at least on each piece.
constexpr std::size_t sun_points = 1 << 19;
constexpr std::size_t least_sun_points = 8;

// A job for shade looks from each surface to the sun, and so cannot find a mirror on the way. This follows
// the beam forward from each sunlit mirror instead.
class MirroredBeams {
public:
    MirroredBeams(const SceneData& scene, const Vec& to_sun, std::uint64_t seed)
        : geometry_(scene.geometry), surfaces_(scene.specular.of_patch), to_sun_(to_sun), seed_(seed) {}

    // Calls `stop(patch, area)` with the cross-section of the beam that stops on it.
    void trace(const std::function<void(std::uint32_t, double)>& stop) const {
        const std::vector<Triangle>& triangles = geometry_.mesh.triangles;
        double whole = 0;
        for (const Triangle& triangle : triangles) whole += mirrored_by(triangle);
        const auto follow_from = [&](std::size_t i, std::vector<Arrival>& arrivals) {
            const double section = mirrored_by(triangles[i]);
            if (section == 0) return;
            const TrianglePoints points = geometry_.mesh.points(triangles[i]);
            const Vec normal = glm::normalize(area_vector(points));
            const double count = std::max<double>(std::ceil(sun_points * section / whole), least_sun_points);
            RowRandom random(seed_, i);
            const double shift = random.uniform();
            for (std::size_t k = 0; k < static_cast<std::size_t>(count); ++k) {
                const auto step = static_cast<double>(k);
                const Vec across =
                    glm::mix(points[1], points[2], glm::fract(shift + step * std::numbers::phi));
                const Vec point = glm::mix(points[0], across, std::sqrt((step + 0.5) / count));
                follow({point, glm::reflect(-to_sun_, normal), section / count * share_of_sun_at(point)},
                       random, arrivals);
            }
        };
        for (const auto& [patch, area] : collect<Arrival>(triangles.size(), follow_from, 16))
            stop(patch, area);
    }

private:
    struct Ray {
        Vec origin;
        Vec direction;
        double section;
    };
    struct Arrival {
        std::uint32_t patch;
        double section;
    };

    [[nodiscard]] Specular side_of(const Triangle& triangle, bool is_front) const {
        if (is_front || triangle.back != no_patch)
            return surfaces_[is_front ? triangle.front : triangle.back];
        return {surfaces_[triangle.front].passed, 0};
    }

    // The cross-section of the beam that it would mirror if nothing shaded it.
    [[nodiscard]] double mirrored_by(const Triangle& triangle) const {
        const double section = glm::dot(area_vector(geometry_.mesh.points(triangle)), to_sun_);
        const Specular side = side_of(triangle, section > 0);
        return std::abs(section) * std::min(side.mirrored, 1 - side.passed);
    }

    std::optional<Hit> advance(Vec& origin, const Vec& direction) const {
        origin += 1e-9 * geometry_.size * direction;
        const std::optional<Hit> hit = first_hit(geometry_, origin, direction);
        if (hit) origin += hit->distance * direction;
        return hit;
    }

    [[nodiscard]] double share_of_sun_at(Vec point) const {
        double share = 1;
        for (int met = 0; met < MAX_SURFACES_MET && share > 0; ++met) {
            const std::optional<Hit> hit = advance(point, to_sun_);
            if (!hit) break;
            share *= side_of(geometry_.mesh.triangles[hit->triangle], hit->on_front).passed;
        }
        return share;
    }

    void follow(Ray ray, RowRandom& random, std::vector<Arrival>& arrivals) const {
        for (int met = 0; met < MAX_SURFACES_MET && ray.section > 0; ++met) {
            const std::optional<Hit> hit = advance(ray.origin, ray.direction);
            if (!hit) return;
            const Triangle& triangle = geometry_.mesh.triangles[hit->triangle];
            const Specular side = side_of(triangle, hit->on_front);
            const double going_on = std::min(side.passed + side.mirrored, 1.0F);
            // The first surface gets its exact share. Beyond it, rays stop at random, so that each leaves few
            // records.
            const bool stops_whole = met > 0 && random.uniform() >= going_on;
            const double later_share = stops_whole ? 1 : 0;
            const double stopped = ray.section * (met == 0 ? 1 - going_on : later_share);
            const std::uint32_t patch = hit->on_front ? triangle.front : triangle.back;
            if (stopped > 0 && patch != no_patch) arrivals.push_back({patch, stopped});
            ray.section -= stopped;
            if (random.uniform() * going_on >= side.passed)
                ray.direction =
                    glm::reflect(ray.direction, glm::normalize(area_vector(geometry_.mesh.points(triangle))));
        }
    }

    const Geometry& geometry_;
    const std::vector<Specular>& surfaces_;
    Vec to_sun_;
    std::uint64_t seed_;
};

Shade shade_of_sun(const SceneData& scene, const Vec& to_sun) {
    Shade shade;
    shade.sources.add(std::array{to_sun}, 0, {0, 1, 0});
    const std::vector<Specular>& surfaces = scene.specular.of_patch;
    if (std::ranges::none_of(surfaces, [](const Specular& surface) { return surface.passed > 0; }))
        return shade;
    for (const Triangle& triangle : scene.geometry.mesh.triangles)
        shade.transmittance.push_back(surfaces[triangle.front].passed);
    return shade;
}

}  // namespace

SunBeam trace_sun(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                  const FactorOptions& factor_options, const HeatOptions& options) {
    if (!options.sun_direction) return {};
    const detail::EngineState& state = detail::Access::state_of(engine).with(detail::Access::data_of(scene));
    const SceneData& data = state.prepared->scene();
    if (data.symmetry != Symmetry{})
        fail(ErrorCode::bad_input, "the sun needs the whole scene, with no planes of symmetry");
    const Vec to_sun = glm::normalize(to_vec(*options.sun_direction));
    const double watts_per_area = options.sun_flux * options.metres_per_unit * options.metres_per_unit;
    const Grouping& grouping = state.prepared->grouping(factor_options.by);

    const std::size_t points = std::max(sun_points / (data.geometry.cells.size() + 1), least_sun_points);
    const FactorOptions sampling{.by = factor_options.by,
                                 .samples = static_cast<int>(points),
                                 .seed = factor_options.seed,
                                 .stop = factor_options.stop};
    SunBeam beam{std::vector<double>(conditions.size())};
    const auto keep = [&](const Row& row) {
        double area = 0;
        for (const std::uint32_t patch : grouping.patches_of(row.index))
            area += data.geometry.patches[patch].area;
        beam.stopped[row.index] =
            watts_per_area * area * bin_of(row, 0).energy * stopped_by(conditions[row.index]);
    };
    Report report;
    run_job(Job(state.prepared, sampling, shade_of_sun(data, to_sun)), *state.chooser, {keep}, report);
    beam.fallbacks = std::move(report.fallbacks);

    if (data.specular.of_patch.empty()) return beam;
    MirroredBeams(data, to_sun, factor_options.seed).trace([&](std::uint32_t patch, double section) {
        if (grouping.group_of(patch) != Grouping::no_group)
            beam.stopped[grouping.group_of(patch)] += watts_per_area * section;
    });
    return beam;
}

}  // namespace nusselt::thermal
