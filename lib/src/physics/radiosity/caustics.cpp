#include "physics/radiosity/caustics.hpp"

#include "base/random.hpp"

#include <numbers>

namespace nusselt::radiosity {

namespace {

// Most of those from lamps meet no mirror.
constexpr std::size_t photons_from_lamps = std::size_t{1} << 21U;
constexpr double photons_from_lights = 1 << 20U;
constexpr std::size_t photons_at_once = std::size_t{1} << 18U;

struct Landing {
    std::uint32_t patch;
    Vec power;
};

double largest_of(const Vec& colour) {
    return colour[largest_axis(colour)];
}

// Notes each patch that the photon meets once it has been mirrored.
void follow(const Model& model, Photon photon, bool was_mirrored, RowRandom& random,
            std::vector<Landing>& landings) {
    const ShadingScene& shading = *model.shading;
    std::optional<Hit> hit = shading.caster.first_hit(photon.origin, photon.direction);
    for (int met = 0; hit && met < MAX_SURFACES_MET; ++met) {
        const Vec point = photon.origin + hit->distance * photon.direction;
        if (was_mirrored) {
            if (const auto place = model.locate(hit->triangle, !hit->on_front, point))
                landings.push_back({place->patch, photon.power});
        }
        const auto [passed, mirrored, opacity] = shading.scatter_at(*hit, point, photon.direction);
        const double all = std::max(largest_of(passed) + largest_of(mirrored), 1.0);
        const double choice = all * random.uniform();
        if (choice < largest_of(passed)) {
            photon.power *= all * passed / largest_of(passed);
            hit = shading.caster.next_hit(photon.origin, photon.direction, *hit);
        } else if (choice < largest_of(passed) + largest_of(mirrored)) {
            const auto [origin, direction] = shading.mirrored_at(*hit, point, photon.direction);
            photon = {origin, direction, photon.power * all * mirrored / largest_of(mirrored)};
            was_mirrored = true;
            hit = shading.caster.first_hit(origin, direction);
        } else {
            return;
        }
    }
}

// The sides of triangles that mirror, to pick points from by area.
class Mirrors {
public:
    explicit Mirrors(const ShadingScene& shading) : shading_(shading) {
        const TriangleMesh& mesh = shading.geometry().mesh;
        for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
            for (const bool on_front : {true, false}) {
                if (!shading.mirrors(triangle, on_front)) continue;
                const double own = glm::length(area_vector(mesh.points(mesh.triangles[triangle])));
                sides_.push_back({{triangle, 0, on_front}, area_, area_ + own});
                area_ += own;
            }
        }
    }

    [[nodiscard]] bool are_absent() const { return area_ == 0; }

    // The photons that leave one of so many evenly spread points.
    template <typename Visit>
    void for_each_photon(const DirectLight& light, std::size_t number, std::size_t count,
                         const Visit& visit) const {
        const double area_before = area_ * (static_cast<double>(number) + 0.5) / static_cast<double>(count);
        const Side& side = *std::partition_point(sides_.begin(), sides_.end() - 1,
                                                 [&](const Side& other) { return other.end <= area_before; });
        const TriangleMesh& mesh = shading_.geometry().mesh;
        const TrianglePoints p = mesh.points(mesh.triangles[side.hit.triangle]);
        const Vec point =
            glm::mix(p[0], glm::mix(p[1], p[2], glm::fract(static_cast<double>(number) * std::numbers::phi)),
                     std::sqrt((area_before - side.start) / (side.end - side.start)));
        const Vec normal = (side.hit.on_front ? 1.0 : -1.0) * glm::normalize(area_vector(p));
        for (const Light& source : light.lights()) {
            const auto [towards, irradiance] = light.arrival_from(
                source, point + shading_.caster.clearance(point) * normal, normal, to_index(number));
            if (largest_of(irradiance) == 0) continue;
            const auto [origin, direction] = shading_.mirrored_at(side.hit, point, -towards);
            visit(Photon{origin, direction,
                         area_ / static_cast<double>(count) * irradiance *
                             shading_.scatter_at(side.hit, point, -towards).mirrored});
        }
    }

private:
    struct Side {
        Hit hit;
        double start;  // Of its part of the area of all.
        double end;
    };

    const ShadingScene& shading_;
    std::vector<Side> sides_;
    double area_ = 0;
};

}  // namespace

std::vector<Vec> mirrored_irradiance(const Model& model, const DirectLight& light) {
    if (!model.shading->has_mirrors || light.is_dark()) return {};
    std::vector<Vec> irradiance(model.size(), Vec(0));
    const auto send = [&](std::size_t count, const auto& send_one) {
        for (std::size_t first = 0; first < count; first += photons_at_once) {
            const auto work = [&](std::size_t i, std::vector<Landing>& landings) {
                RowRandom random(count, first + i);
                send_one(first + i, random, landings);
            };
            for (const auto& [patch, power] :
                 collect<Landing>(std::min(photons_at_once, count - first), work))
                irradiance[patch] += power / model.geometry().patches[patch].area;
        }
    };
    if (light.has_lamps()) {
        send(photons_from_lamps, [&](std::size_t number, RowRandom& random, std::vector<Landing>& landings) {
            follow(model, light.photon_from_lamps(number, photons_from_lamps, random), false, random,
                   landings);
        });
    }
    const Mirrors mirrors(*model.shading);
    if (light.lights().empty() || mirrors.are_absent()) return irradiance;
    const auto count = static_cast<std::size_t>(photons_from_lights / std::sqrt(light.lights().size()));
    send(count, [&](std::size_t number, RowRandom& random, std::vector<Landing>& landings) {
        mirrors.for_each_photon(light, number, count,
                                [&](const Photon& photon) { follow(model, photon, true, random, landings); });
    });
    return irradiance;
}

}  // namespace nusselt::radiosity
