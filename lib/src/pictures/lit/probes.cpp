#include <nusselt/probes.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/glimpses.hpp"
#include "pictures/lit/mirror_images.hpp"
#include "pictures/lit/spiral.hpp"

#include <numbers>

namespace nusselt {

using namespace pictures;

namespace {

using std::numbers::pi;
using Basis = std::array<double, 9>;

constexpr int max_probe_rays = 1 << 24;
constexpr int lamp_rays = 16;
constexpr int trial_normals = 1024;

Basis harmonics_of(const Vec& d) {
    const double linear = std::sqrt(3 / (4 * pi));
    const double mixed = std::sqrt(15 / (4 * pi));
    return {std::sqrt(1 / (4 * pi)),
            linear * d.y,
            linear * d.z,
            linear * d.x,
            mixed * d.x * d.y,
            mixed * d.y * d.z,
            std::sqrt(5 / (16 * pi)) * (3 * d.z * d.z - 1),
            mixed * d.x * d.z,
            mixed / 2 * (d.x * d.x - d.y * d.y)};
}

// Each probe takes the last bounce itself, with rays of its own.
class Prober {
public:
    Prober(const Solution& solution, const ProbeOptions& options)
        : solution_(*detail::Access::data_of(solution)),
          shading_(*solution_.model->shading),
          images_(shading_, *solution_.light),
          options_(options) {
        if (options.rays < 1 || options.rays > max_probe_rays)
            fail(ErrorCode::bad_input, "a probe needs 1 to {} rays, not {}", max_probe_rays, options.rays);
    }

    [[nodiscard]] Rgb irradiance(const Sensor& sensor, std::size_t number) const {
        const Vec given = to_vec(sensor.normal);
        const Vec normal = glm::normalize(given / std::abs(given[largest_axis(given)]));
        if (!is_finite(normal)) fail(ErrorCode::bad_input, "the normal of probe {} has no direction", number);
        const Vec eye = eye_at(sensor.position, normal, number);
        std::vector<Glimpse> glimpses;
        Vec sum{0};
        for (int i = 0; i < options_.rays; ++i)
            sum +=
                radiosity_along({eye, on_spiral(normal, std::sqrt((i + 0.5) / options_.rays), i)}, glimpses);
        sum /= options_.rays;
        for (const auto& [towards, facing] : images_.seen_from(eye))
            sum += std::max(glm::dot(towards, normal), 0.0) * facing;
        const int passes = options_.indirect_only ? 0 : 1 + options_.rays / (4 * lamp_rays);
        for (int i = 0; i < passes; ++i)
            sum += solution_.light->irradiance(eye, normal, lamp_rays, i) / static_cast<double>(passes);
        return to_array(sum);
    }

    [[nodiscard]] Harmonics harmonics(const Vec3& point, std::size_t number) const {
        const Vec eye = eye_at(point, Vec(0), number);
        Harmonics sums{};
        const auto add = [&](const Vec& direction, const Vec& light, const Vec& by_order = Vec(1)) {
            const Basis basis = harmonics_of(direction);
            for (std::size_t i = 0; i < basis.size(); ++i)
                sums[i] =
                    to_array(to_vec(sums[i]) + basis[i] * by_order[static_cast<int>(std::sqrt(i))] * light);
        };
        const auto on_sphere = [&](int i, int count) {
            return on_spiral(shading_.up(), (2 * i + 1.0) / count - 1, i);
        };
        std::vector<Glimpse> glimpses;
        for (int i = 0; i < options_.rays; ++i) {
            const Vec direction = on_sphere(i, options_.rays);
            add(direction, 4.0 / options_.rays * radiosity_along({eye, direction}, glimpses));
        }
        for (const auto& [towards, facing] : images_.seen_from(eye)) add(towards, facing);
        // Irradiance has the harmonics of the radiance, times these (Ramamoorthi and Hanrahan, 2001).
        const Vec cosine_lobe(pi, 2 * pi / 3, pi / 4);
        for (int i = 0; i < trial_normals && !options_.indirect_only; ++i) {
            const Vec normal = on_sphere(i, trial_normals);
            // Lamps are picked by the golden ratio too, and must not follow the spiral.
            const auto pass = static_cast<std::uint32_t>(RowRandom(0, i).bits() % 4096);
            add(normal,
                4 * pi / trial_normals *
                    solution_.light->irradiance(eye, normal, 1 + options_.rays / trial_normals, pass),
                1.0 / cosine_lobe);
        }
        return sums;
    }

private:
    // Clear of any surface that the point lies on.
    [[nodiscard]] Vec eye_at(const Vec3& position, const Vec& normal, std::size_t number) const {
        const Geometry& geometry = shading_.geometry();
        const Vec point = to_vec(position) - geometry.origin;
        if (!(glm::length(point) < 1e4 * geometry.size))
            fail(ErrorCode::bad_input, "probe {} lies {:g} away from a scene of size {:g}", number,
                 glm::length(point), geometry.size);
        const Vec eye = place_sensor(geometry, point, normal).eye;
        return eye + shading_.caster.clearance(eye) * (eye == point ? normal : glm::normalize(eye - point));
    }

    // Without the lamps in plain sight, which are aimed at.
    [[nodiscard]] Vec radiosity_along(const radiosity::ShadingScene::Ray& ray,
                                      std::vector<Glimpse>& glimpses) const {
        const radiosity::Model& model = *solution_.model;
        find_glimpses(shading_, ray, Backs::black, glimpses);
        Vec sum{0};
        for (const auto& [spot, direction, weight, is_mirrored] : glimpses) {
            if (!spot) {
                sum += weight * to_vec(glm::dot(direction, shading_.up()) > 0 ? solution_.lighting.sky
                                                                              : solution_.lighting.ground);
            } else if (const auto place = model.locate(spot->triangle, spot->back, spot->point)) {
                const std::uint32_t parent = model.patch_mesh.parents[place->patch];
                Vec light = to_vec(solution_.patches[place->patch].radiosity);
                if (!is_mirrored && solution_.light->is_lamp(parent))
                    light -= solution_.emission(parent, model.tints[place->patch]);
                sum += weight * light;
            }
        }
        return sum;
    }

    const detail::SolutionData& solution_;
    const radiosity::ShadingScene& shading_;
    MirrorImages images_;
    ProbeOptions options_;
};

}  // namespace

std::vector<Rgb> irradiance_at(const Solution& solution, std::span<const Sensor> sensors,
                               const ProbeOptions& options) {
    const ThreadLimit limit(solution.report().threads);
    const Prober prober(solution, options);
    return collect<Rgb>(
        sensors.size(),
        [&](std::size_t i, std::vector<Rgb>& out) { out.push_back(prober.irradiance(sensors[i], i)); }, 1);
}

std::vector<Harmonics> harmonics_at(const Solution& solution, std::span<const Vec3> points,
                                    const ProbeOptions& options) {
    const ThreadLimit limit(solution.report().threads);
    const Prober prober(solution, options);
    return collect<Harmonics>(
        points.size(),
        [&](std::size_t i, std::vector<Harmonics>& out) { out.push_back(prober.harmonics(points[i], i)); },
        1);
}

}  // namespace nusselt
