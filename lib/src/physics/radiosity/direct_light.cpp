#include "physics/radiosity/direct_light.hpp"

#include "geometry/element_factor.hpp"

#include <glm/trigonometric.hpp>

#include <numbers>

namespace nusselt::radiosity {

namespace {

constexpr double lamp_over_mean = 4;
constexpr double sun_radius = 0.00465;

// Roberts's sequence (2018): any run of it covers the square evenly.
Vec2 place_number(std::uint32_t number) {
    return glm::fract(0.5 + static_cast<double>(number) * Vec2(0.7548776662466927, 0.5698402909980532));
}

}  // namespace

DirectLight::DirectLight(const ShadingScene& shading, const Lighting& lighting)
    : shading_(shading), is_lamp_(shading.geometry().patches.size()) {
    for (Light light : lighting.lights) {
        light.position = to_array(to_vec(light.position) - shading.geometry().origin);
        if (light.kind != Light::Kind::point)
            light.direction = to_array(glm::normalize(to_vec(light.direction)));
        if (luminance(to_vec(light.intensity)) > 0) lights_.push_back(light);
    }
    find_lamps(lighting);
    if (!lamps_.empty()) cluster(0, lamps_.size(), max_clusters);
    for (const Lamp& lamp : lamps_) power_ += lamp.power;
}

void DirectLight::find_lamps(const Lighting& lighting) {
    const Geometry& geometry = shading_.geometry();
    const auto emission_of = [&](std::uint32_t patch) {
        if (geometry.patches[patch].is_blocker) return Vec(0);
        return to_vec(lighting.materials[shading_.appearance.material_of(patch)].emission) *
               shading_.emission_tints[patch];
    };
    double area = 0;
    double power = 0;
    for (std::uint32_t patch = 0; patch < is_lamp_.size(); ++patch) {
        area += geometry.patches[patch].area;
        power += geometry.patches[patch].area * luminance(emission_of(patch));
    }
    std::size_t first_of_face = 0;
    for (std::uint32_t patch = 0; patch < is_lamp_.size(); ++patch) {
        const Vec emission = emission_of(patch);
        is_lamp_[patch] = luminance(emission) * area > lamp_over_mean * power;
        for (const Quad& quad : is_lamp_[patch] ? geometry.cells_of(patch) : std::span<const Quad>()) {
            const Cell cell(geometry.mesh, quad);
            lamps_.push_back({cell, cell.normal(), emission, cell.area() * luminance(emission)});
        }
        const Patch& here = geometry.patches[patch];
        if (patch + 1 < is_lamp_.size() && geometry.patches[patch + 1].face == here.face &&
            geometry.patches[patch + 1].is_back == here.is_back)
            continue;
        if (lamps_.size() > first_of_face + 1) join_lamps(first_of_face, here.face);
        first_of_face = lamps_.size();
    }
}

// A face that was cut into patches shines as one lamp, if that is the same thing. It takes far fewer rays.
void DirectLight::join_lamps(std::size_t first, std::uint32_t face) {
    const TriangleMesh outline{shading_.appearance.outline_of(face), {}};
    if (outline.vertices.size() > 4) return;
    Lamp whole = lamps_[first];
    const std::uint32_t last = outline.vertices.size() == 4 ? 3 : 0;
    whole.cell = Cell(outline, {0, 1, 2, last});
    if (glm::dot(whole.cell.area_vector(), whole.normal) < 0)
        whole.cell = Cell(outline, last == 0 ? Quad{0, 2, 1, 0} : Quad{3, 2, 1, 0});
    whole.power = 0;
    for (const Lamp& part : std::span(lamps_).subspan(first)) {
        if (part.emission != whole.emission || glm::dot(part.normal, whole.normal) < 1 - 1e-9) return;
        whole.power += part.power;
    }
    const std::array<Vec, 4>& c = whole.cell.corners;
    for (std::size_t i = 0; i < 4; ++i) {
        if (glm::dot(area_vector({c[i], c[(i + 1) % 4], c[(i + 2) % 4]}), whole.normal) < 0) return;
    }
    if (std::abs(whole.cell.area() * luminance(whole.emission) - whole.power) > 1e-6 * whole.power) return;
    lamps_.erase(lamps_.begin() + static_cast<std::ptrdiff_t>(first), lamps_.end());
    lamps_.push_back(whole);
}

void DirectLight::cluster(std::size_t first, std::size_t count, std::size_t room) {
    const std::span<Lamp> lamps = std::span(lamps_).subspan(first, count);
    Cluster all{first, count};
    double power = 0;
    for (Lamp& lamp : lamps) {
        for (const Vec& corner : lamp.cell.corners) all.bounds.add(corner);
        lamp.power_so_far = power += lamp.power;
    }
    if (count == 1 || room == 1) return clusters_.push_back(all);
    const int axis = largest_axis(all.bounds.size());
    std::stable_sort(lamps.begin(), lamps.end(), [axis](const Lamp& a, const Lamp& b) {
        return a.cell.corners[0][axis] + a.cell.corners[2][axis] <
               b.cell.corners[0][axis] + b.cell.corners[2][axis];
    });
    cluster(first, count / 2, room / 2);
    cluster(first + count / 2, count - count / 2, room / 2);
}

Vec DirectLight::irradiance(const Vec& point, const Vec& normal, int rays, std::uint32_t number) const {
    Vec sum = from_lamps(point, normal, rays, number);
    for (const Light& light : lights_) sum += arrival_from(light, point, normal, number).irradiance;
    return sum;
}

DirectLight::Arrival DirectLight::arrival_from(const Light& light, const Vec& point, const Vec& normal,
                                               std::uint32_t number) const {
    const bool is_sun = light.kind == Light::Kind::sun;
    const Vec axis = to_vec(light.direction);
    const double distance =
        is_sun ? std::numeric_limits<double>::infinity() : glm::distance(point, to_vec(light.position));
    Vec towards = is_sun ? -axis : (to_vec(light.position) - point) / distance;
    double share = glm::dot(normal, towards) / (is_sun ? 1 : distance * distance);
    if (light.kind == Light::Kind::spot) {
        // The fade that KHR_lights_punctual recommends.
        const double outer = std::cos(glm::radians(light.outer_angle));
        const double width = std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-3);
        share *= std::pow(std::clamp((-glm::dot(axis, towards) - outer) / width, 0.0, 1.0), 2);
    }
    if (light.range && !is_sun) share *= std::max(1 - std::pow(distance / *light.range, 4), 0.0);
    if (!(share > 0)) return {normal, Vec(0)};
    const Vec2 place = place_number(number);
    if (is_sun)
        towards += sun_radius * std::sqrt(place.x) * tangent_of(towards, 2 * std::numbers::pi * place.y);
    // A light may sit right on a surface.
    const double reach = distance * (1 - 1e-4) - shading_.caster.clearance(point);
    return {towards, share * to_vec(light.intensity) * shading_.passed(point, towards, reach)};
}

Photon DirectLight::photon_from_lamps(std::size_t number, std::size_t count, RowRandom& random) const {
    double draw = power_ * (static_cast<double>(number) + 0.5) / static_cast<double>(count);
    std::span<const Lamp> lamps;
    for (const Cluster& cluster : clusters_) {
        if (!lamps.empty()) draw -= lamps.back().power_so_far;
        lamps = std::span(lamps_).subspan(cluster.first, cluster.count);
        if (draw < lamps.back().power_so_far) break;
    }
    const Lamp& lamp = *std::partition_point(lamps.begin(), lamps.end() - 1,
                                             [&](const Lamp& other) { return other.power_so_far <= draw; });
    const Vec2 place{random.uniform(), random.uniform()};
    const Vec origin = lamp.cell.at(place);
    const Vec2 disc = place_number(to_index(number));
    return {origin + shading_.caster.clearance(origin) * lamp.normal,
            std::sqrt(disc.x) * tangent_of(lamp.normal, 2 * std::numbers::pi * disc.y) +
                std::sqrt(1 - disc.x) * lamp.normal,
            lamp.cell.stretch(place) * power_ / (lamp.power * static_cast<double>(count)) * lamp.emission};
}

// Each cluster gets rays by what it would give with nothing in the way.
Vec DirectLight::from_lamps(const Vec& point, const Vec& normal, int rays, std::uint32_t number) const {
    std::array<double, max_clusters> unshadowed{};
    double total = 0;
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        const auto& [first, count, bounds] = clusters_[i];
        const Lamp& last = lamps_[first + count - 1];
        const double radius = glm::length(bounds.size()) / 2;
        if (count == 1) {
            unshadowed[i] = element_factor(point, normal, last.cell.outline()) * luminance(last.emission);
        } else {
            const Vec offset = bounds.centre() - point;
            unshadowed[i] = glm::dot(offset, normal) < -radius
                                ? 0
                                : last.power_so_far / (4 * (glm::dot(offset, offset) + radius * radius));
        }
        total += unshadowed[i];
    }
    Vec sum{0};
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        if (unshadowed[i] <= 0) continue;
        const auto share = static_cast<int>(std::ceil(rays * unshadowed[i] / total - 1e-9));
        const std::uint32_t first = number * share + 7919 * to_index(i);
        const Lamp& lamp = lamps_[clusters_[i].first];
        sum += clusters_[i].count > 1
                   ? from_cluster(clusters_[i], point, normal, std::max(share, 1), first)
                   : unshadowed[i] / luminance(lamp.emission) *
                         seen_share(lamp, point, normal, std::max(share, 1), first) * lamp.emission;
    }
    return sum;
}

// The rays are weighted by the kernel, and scale the exact factor. So there is noise only in penumbras.
Vec DirectLight::seen_share(const Lamp& lamp, const Vec& point, const Vec& normal, int rays,
                            std::uint32_t first) const {
    Vec seen{0};
    double all = 0;
    for (int i = 0; i < rays; ++i) {
        Vec2 place = place_number(first + i);
        if (lamp.cell.is_triangle()) place.x = std::sqrt(place.x);
        const Vec target = lamp.cell.at(place);
        const Vec offset = target + shading_.caster.clearance(target) * lamp.normal - point;
        const double distance = glm::length(offset);
        const double weight = glm::dot(normal, offset) / (distance * distance * distance * distance);
        if (!(weight > 0)) continue;
        all += weight;
        seen += weight * shading_.passed(point, offset / distance, distance * (1 - 1e-5));
    }
    if (all > 0) return seen / all;
    // Only a corner of it rises over the horizon.
    const auto height = [&](const Vec& a, const Vec& b) { return glm::dot(normal, a) < glm::dot(normal, b); };
    const Vec top = glm::mix(*std::max_element(lamp.cell.corners.begin(), lamp.cell.corners.end(), height),
                             lamp.cell.centroid(), 0.01);
    return shading_.passed(point, glm::normalize(top - point), glm::distance(top, point) * (1 - 1e-3));
}

Vec DirectLight::from_cluster(const Cluster& cluster, const Vec& point, const Vec& normal, int rays,
                              std::uint32_t first) const {
    const std::span<const Lamp> lamps = std::span(lamps_).subspan(cluster.first, cluster.count);
    const double power = lamps.back().power_so_far;
    Vec sum{0};
    for (int i = 0; i < rays; ++i) {
        const double draw = power * glm::fract((first + i) * std::numbers::phi);
        const Lamp& lamp = *std::partition_point(
            lamps.begin(), lamps.end() - 1, [&](const Lamp& other) { return other.power_so_far <= draw; });
        const double factor = element_factor(point, normal, lamp.cell.outline());
        if (factor > 0)
            sum +=
                factor * power / lamp.power * seen_share(lamp, point, normal, 1, first + i) * lamp.emission;
    }
    return sum / static_cast<double>(rays);
}

}  // namespace nusselt::radiosity
