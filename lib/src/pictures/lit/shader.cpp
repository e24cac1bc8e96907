#include "pictures/lit/shader.hpp"

#include "base/fail.hpp"

namespace nusselt::pictures {

using namespace radiosity;

namespace {

constexpr int max_shadow_effort = 256;
constexpr double default_rays_per_patch = 3072;

// Whoever asks for more rays between patches wants better shadows too.
int effort_for(const detail::SolutionData& solution, std::optional<int> given) {
    if (given && (*given < 1 || *given > max_shadow_effort))
        fail(ErrorCode::bad_input, "the shadow effort must be 1 to {}, not {}", max_shadow_effort, *given);
    const Report& report = solution.report;
    const double rays = 3.0 * report.resolution * report.resolution * static_cast<double>(report.views) /
                        static_cast<double>(solution.model->size());
    return given.value_or(static_cast<int>(std::clamp(std::round(rays / default_rays_per_patch), 1.0, 16.0)));
}

// Side s of triangle t is number 2 t + s.
Vec area_vector_of(const TriangleMesh& mesh, std::uint32_t side) {
    return (side % 2 == 0 ? 1.0 : -1.0) * area_vector(mesh.points(mesh.triangles[side / 2]));
}

Fans find_smooth_fans(const Geometry& geometry) {
    const auto owner_of = [&](std::uint32_t triangle, bool back) {
        return shown_patch(geometry, triangle, back) == no_patch ? no_patch : 2 * triangle + (back ? 1 : 0);
    };
    const auto joins = [&](std::uint32_t /*vertex*/, std::uint32_t a, std::uint32_t b) {
        return glm::dot(glm::normalize(area_vector_of(geometry.mesh, a)),
                        glm::normalize(area_vector_of(geometry.mesh, b))) > crease_cosine;
    };
    return {geometry.mesh, owner_of, joins};
}

}  // namespace

std::uint32_t shown_patch(const Geometry& geometry, std::uint32_t triangle, bool back) {
    const std::uint32_t patch =
        back ? geometry.mesh.triangles[triangle].back : geometry.mesh.triangles[triangle].front;
    return patch == no_patch || geometry.patches[patch].is_blocker ? no_patch : patch;
}

// Normals are weighted by area, so that a bevel does not bend the large face beside it.
Shader::Shader(const detail::SolutionData& solution, std::optional<int> shadow_effort)
    : solution_(solution),
      model_(*solution.model),
      geometry_(model_.shading->geometry()),
      effort_(effort_for(solution, shadow_effort)),
      gathered_(model_.at_fans(solution.gathered, solution.blur_rings())),
      normal_fans_(find_smooth_fans(geometry_)),
      normals_(normal_fans_.size(), Vec(0)) {
    for (const auto& [fan, side] : normal_fans_.members())
        normals_[fan] += area_vector_of(geometry_.mesh, side);
    for (Vec& normal : normals_) normal = glm::normalize(normal);
}

std::optional<Spot> Shader::spot_near(const Site& site, std::uint32_t face, double size,
                                      std::optional<std::uint32_t> hint) const {
    const double touching = 4 * geometry_.tolerance.at(geometry_.size);
    std::optional<Spot> found;
    double nearest = touching;
    bool is_certain = false;
    const auto visit = [&](std::uint32_t triangle) {
        const TrianglePoints corners = geometry_.mesh.points(geometry_.mesh.triangles[triangle]);
        const double cosine = glm::dot(glm::normalize(area_vector(corners)), site.normal);
        const std::uint32_t patch = shown_patch(geometry_, triangle, cosine < 0);
        if (patch == no_patch || !(std::abs(cosine) > 0.5)) return;
        Vec shares = glm::max(barycentric(corners, site.eye), 0.0);
        shares /= glm::dot(shares, Vec(1));
        const Vec point = shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2];
        const double distance = glm::distance(point, site.eye);
        const bool is_own = geometry_.patches[patch].face == face;
        if (!(distance < nearest) || (!is_own && distance > touching)) return;
        nearest = distance;
        found = {triangle, cosine < 0, point};
        is_certain = is_own && distance < 1e-3 * touching;
    };
    const auto is_near = [&](const Box& box) {
        return !is_certain && box.grown(nearest).overlaps({site.eye, site.eye});
    };
    if (hint) visit(*hint);
    geometry_.search(is_near, visit);
    if (found) return found;
    // A warped face lies otherwise once it is cut.
    nearest = 0.25 * size;
    geometry_.search(is_near, visit);
    return found;
}

Vec Shader::direct(const Spot& spot, int rays, std::uint32_t number, int passes) const {
    if (solution_.light->is_dark()) return Vec(0);
    const TrianglePoints corners = geometry_.mesh.points(geometry_.mesh.triangles[spot.triangle]);
    const Vec flat = (spot.back ? -1.0 : 1.0) * glm::normalize(area_vector(corners));
    const Vec shares = barycentric(corners, spot.point);
    Vec normal{0};
    Vec origin = spot.point + model_.shading->caster.clearance(spot.point) * flat;
    for (int i = 0; i < 3; ++i) {
        Vec at_corner = normals_[normal_fans_.at(spot.triangle, spot.back, i)];
        if (!(glm::dot(at_corner, flat) > crease_cosine)) at_corner = flat;
        normal += shares[i] * at_corner;
        // After Hanika (2021): rays start on the curved surface, which its own facets do not shade.
        origin -= shares[i] * std::min(glm::dot(spot.point - corners[i], at_corner), 0.0) * at_corner;
    }
    const std::uint32_t face = geometry_.patches[shown_patch(geometry_, spot.triangle, spot.back)].face;
    normal = shading().appearance.normal_at(face, spot.point, flat).value_or(glm::normalize(normal));
    const int count = passes * effort_;
    Vec sum{0};
    for (int i = 0; i < count; ++i)
        sum += solution_.light->irradiance(origin, normal, rays, number * count + i);
    return sum / static_cast<double>(count);
}

Shader::Gathered Shader::gathered(const Spot& spot) const {
    const auto place = model_.locate(spot.triangle, spot.back, spot.point);
    if (!place) return {};
    Gathered found{Vec(0), model_.open_shares[place->patch] < 0.02};
    for (int i = 0; i < 3; ++i)
        found.irradiance += place->shares[i] * gathered_[model_.fans().at(place->triangle, place->back, i)];
    return found;
}

Vec Shader::radiosity(const Spot& spot, const Vec& irradiance) const {
    const std::uint32_t patch = shown_patch(geometry_, spot.triangle, spot.back);
    const Tint tint = model_.shading->appearance.tint_at(patch, spot.point);
    return solution_.emission(patch, tint) + solution_.reflectance(patch, tint) * irradiance;
}

}  // namespace nusselt::pictures
