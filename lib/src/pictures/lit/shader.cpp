#include "pictures/lit/shader.hpp"

namespace nusselt::pictures {

using namespace radiosity;

namespace {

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
Shader::Shader(const detail::SolutionData& solution)
    : solution_(solution),
      model_(*solution.model),
      geometry_(model_.shading->geometry()),
      gathered_(model_.at_fans(solution.gathered, solution.blur_rings)),
      normal_fans_(find_smooth_fans(geometry_)),
      normals_(normal_fans_.size(), Vec(0)) {
    for (const auto& [fan, side] : normal_fans_.members())
        normals_[fan] += area_vector_of(geometry_.mesh, side);
    for (Vec& normal : normals_) normal = glm::normalize(normal);
}

Vec Shader::direct(const Spot& spot, int rays, std::uint32_t number) const {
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
    return solution_.light->irradiance(origin, glm::normalize(normal), rays, number);
}

Shader::Gathered Shader::gathered(const Spot& spot) const {
    const Geometry& fine = model_.geometry();
    const std::uint32_t parent = shown_patch(geometry_, spot.triangle, spot.back);
    Gathered found;
    double best = -std::numeric_limits<double>::infinity();
    const Box around = Box{spot.point, spot.point}.grown(4 * fine.tolerance.at(fine.size));
    fine.tree.search([&](const Box& box) { return best < 0 && box.overlaps(around); },
                     [&](std::uint32_t index) {
                         const Triangle& triangle = fine.mesh.triangles[index];
                         const std::uint32_t patch = spot.back ? triangle.back : triangle.front;
                         if (patch == no_patch || model_.patch_mesh.parents[patch] != parent) return;
                         Vec shares = barycentric(fine.mesh.points(triangle), spot.point);
                         const double min_share = std::min({shares.x, shares.y, shares.z});
                         if (!(min_share > best)) return;
                         best = min_share;
                         shares = glm::max(shares, 0.0);
                         found = {Vec(0), model_.open_shares[patch] < 0.02};
                         for (int i = 0; i < 3; ++i)
                             found.irradiance += shares[i] / glm::dot(shares, Vec(1)) *
                                                 gathered_[model_.fans.at(index, spot.back, i)];
                     });
    return found;
}

Vec Shader::radiosity(const Spot& spot, const Vec& irradiance) const {
    const std::uint32_t patch = shown_patch(geometry_, spot.triangle, spot.back);
    const Tint tint = model_.shading->appearance.tint_at(patch, spot.point);
    return solution_.emission(patch, tint) + solution_.reflectance(patch, tint) * irradiance;
}

}  // namespace nusselt::pictures
