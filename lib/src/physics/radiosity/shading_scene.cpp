#include "physics/radiosity/shading_scene.hpp"

#include "physics/radiosity/materials.hpp"
#include "physics/transport/sheets.hpp"

namespace nusselt::radiosity {

namespace {

float transmittance_of(const Material& material) {
    const double passed = std::ranges::max(material.transmittance);
    // Even black glass mirrors.
    return static_cast<float>(
        std::max({passed, material.opacity_map ? 0.5 : 0, material.is_glass ? 1e-9 : 0}));
}

// A bare back mirrors only as a pane.
const Material& material_on(const ShadingScene& shading, std::uint32_t triangle, bool on_front) {
    static const Material bare;
    const Triangle& sides = shading.geometry().mesh.triangles[triangle];
    const std::uint32_t patch = on_front ? sides.front : sides.back;
    return patch == no_patch ? bare : shading.material_of(shading.geometry().patches[patch].face);
}

Vec normal_at(const Geometry& geometry, const Hit& hit) {
    return (hit.on_front ? 1.0 : -1.0) *
           glm::normalize(area_vector(geometry.mesh.points(geometry.mesh.triangles[hit.triangle])));
}

}  // namespace

ShadingScene::ShadingScene(const std::shared_ptr<const SceneData>& given, std::vector<Material> its_materials)
    : materials(std::move(its_materials)),
      scene(with_backs(
          given, [&](std::size_t face) { return materials[given->source.face_materials[face]].two_sided; })),
      appearance(*scene, materials),
      caster(scene->geometry),
      emission_tints(scene->geometry.patches.size(), Vec(1)) {
#pragma omp parallel for schedule(dynamic, 256)
    for (std::uint32_t patch = 0; patch < to_index(emission_tints.size()); ++patch) {
        const Material& material = materials[appearance.material_of(patch)];
        if (!material.emission_map && (!material.opacity_map || material.emission == Rgb{})) continue;
        const Tint mean = appearance.mean_tint(patch, geometry().mesh, geometry().cells_of(patch));
        emission_tints[patch] = mean.opacity * mean.emission;
    }
    for (const std::uint32_t number : scene->source.face_materials) {
        transmittances.push_back(transmittance_of(materials[number]));
        has_mirrors |= materials[number].is_glass || materials[number].specular != Rgb{};
    }
    is_sheet = transport::find_sheets(*scene, transmittances);
    deciding_faces = transport::deciding_faces(geometry(), transmittances, is_sheet);
}

bool ShadingScene::mirrors(std::uint32_t triangle, bool on_front) const {
    return material_on(*this, triangle, on_front).specular != Rgb{} ||
           (passes_light(triangle) && material_of(deciding_faces[triangle]).is_glass);
}

ShadingScene::Scatter ShadingScene::scatter_at(const Hit& hit, const Vec& point, const Vec& direction) const {
    const Material& own = material_on(*this, hit.triangle, hit.on_front);
    if (!passes_light(hit.triangle)) return {Vec(0), to_vec(own.specular)};
    const std::uint32_t face = deciding_faces[hit.triangle];
    const auto cosine = static_cast<float>(std::abs(glm::dot(normal_at(geometry(), hit), direction)));
    Scatter scatter{.opacity = appearance.opacity_at(face, point)};
    for (int colour = 0; colour < 3; ++colour) {
        const Specular shares = specular_at(specular_of(own, material_of(face), colour), cosine);
        scatter.passed[colour] = 1 - scatter.opacity * (1 - shares.passed);
        scatter.mirrored[colour] = scatter.opacity * shares.mirrored;
    }
    // The wall behind an inlaid pane is part of the window.
    if (&own != &material_of(face))
        scatter.opacity = std::max(1 - luminance(scatter.passed + scatter.mirrored), 0.0);
    return scatter;
}

Vec ShadingScene::passed(const Vec& origin, const Vec& direction, double reach) const {
    if (!caster.is_blocked(origin, direction, reach)) return Vec(1);
    if (deciding_faces.empty()) return Vec(0);
    Vec share(1);
    for (auto hit = caster.first_hit(origin, direction); hit && hit->distance < reach;
         hit = caster.next_hit(origin, direction, *hit)) {
        share *= scatter_at(*hit, origin + hit->distance * direction, direction).passed;
        if (share == Vec(0)) break;
    }
    return share;
}

ShadingScene::Ray ShadingScene::mirrored_at(const Hit& hit, const Vec& point, const Vec& direction) const {
    const Vec normal = normal_at(geometry(), hit);
    const Vec& corner = geometry().mesh.vertices[geometry().mesh.triangles[hit.triangle].corners[0]];
    return {point + (caster.clearance(point) - glm::dot(point - corner, normal)) * normal,
            glm::reflect(direction, normal)};
}

}  // namespace nusselt::radiosity
