#include "physics/solar/optics.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "physics/transport/sheets.hpp"
#include "scene/appearance.hpp"
#include "scene/selection.hpp"

#include <map>
#include <numbers>
#include <set>

namespace nusselt::solar {

namespace {

constexpr float default_reflectance = 0.2F;
constexpr float not_given = -1;

std::vector<float> shares_of_faces(const SceneData& scene, std::span<const NamedShare> shares,
                                   float default_share, std::string_view kind) {
    std::vector<float> of_face(scene.objects.of_face.size(), default_share);
    for (const auto& [pattern, share] : shares) {
        if (!(share >= 0 && share <= 1))
            fail(ErrorCode::bad_input, "the {} of '{}' must be from 0 to 1, not {}", kind, pattern, share);
        for (const std::uint32_t face : faces_matching(scene, pattern, kind))
            of_face[face] = static_cast<float>(share);
    }
    return of_face;
}

// Reflected, mirrored and passed, with its maps averaged.
Vec visible_shares(const Material& material) {
    constexpr int count = 233;
    double opacity = 0;
    Vec colour(0);
    for (int i = 0; i < count; ++i) {
        const Uv place{(i + 0.5) / count, glm::fract(i * std::numbers::phi)};
        const double there = material.opacity_map ? std::clamp(material.opacity_map(place), 0.0, 1.0) : 1;
        opacity += there;
        colour += there * (material.reflectance_map ? to_vec(material.reflectance_map(place)) : Vec(1));
    }
    opacity /= count;
    const bool is_only_a_mirror = material.reflectance == Rgb{} && material.specular == Rgb{};
    const Vec shares(luminance(to_vec(material.reflectance) * colour) / count,
                     opacity * luminance(to_vec(is_only_a_mirror ? material.mirror : material.specular)),
                     1 - opacity + opacity * luminance(to_vec(material.transmittance)));
    if (!is_finite(shares))
        fail(ErrorCode::bad_input, "a share of the material {} is no number", material.name);
    return glm::clamp(shares, 0.0, 1.0);
}

}  // namespace

void Optics::take_materials(const SceneData& scene, std::vector<float>& glass) {
    std::map<std::uint32_t, glm::vec3> of_material;
    std::set<std::uint32_t> bare_objects;
    for (std::size_t face = 0; face < glass.size(); ++face) {
        const std::uint32_t number = scene.source.face_materials[face];
        const Material& material = scene.source.materials[number];
        if ((material.name.empty() || material.name == "default") &&
            material.reflectance == Material{}.reflectance) {
            if (reflectance_[face] < 0 && glass[face] < 0 && !scene.roles[face].blocker)
                bare_objects.insert(scene.objects.of_face[face]);
            continue;
        }
        if (!of_material.contains(number)) of_material[number] = visible_shares(material);
        const glm::vec3 shares = of_material[number];
        if (material.is_glass && glass[face] < 0 && transmittance_[face] < 0)
            glass[face] = std::min(shares.z, static_cast<float>(max_pane_transmittance));
        if (transmittance_[face] < 0) transmittance_[face] = shares.z;
        if (reflectance_[face] >= 0) continue;
        reflectance_[face] = material.is_glass ? 0 : shares.x;
        mirrored_[face] = shares.y;
    }
    const std::vector<std::uint32_t> listed(bare_objects.begin(), bare_objects.end());
    if (!listed.empty())
        warnings_.push_back(fmt::format(
            "with no material and no reflectance, these reflect {}: {}", default_reflectance,
            list_some(listed.size(), [&](std::size_t i) { return scene.objects.names[listed[i]]; })));
}

Optics::Optics(const SceneData& scene, const SolarOptions& options, Defaults defaults)
    : transmittance_(shares_of_faces(scene, options.transmittance, not_given, "transmittance")),
      reflectance_(shares_of_faces(scene, options.reflectance, not_given, "reflectance")),
      mirrored_(reflectance_.size()) {
    for (const auto& [pattern, share] : options.glass) {
        if (share > max_pane_transmittance)
            fail(ErrorCode::bad_input,
                 "the glass '{}' cannot pass {}: its two surfaces mirror so much that at most {:.3f} is "
                 "left; a transmittance has no such limit",
                 pattern, share, max_pane_transmittance);
    }
    std::vector<float> glass = shares_of_faces(scene, options.glass, not_given, "glass");
    if (defaults == Defaults::from_materials) take_materials(scene, glass);
    std::ranges::replace(transmittance_, not_given, 0.0F);
    std::ranges::replace(reflectance_, not_given, default_reflectance);
    is_sheet_ = transport::find_sheets(scene, transmittance_);
    for (std::uint32_t face = 0; face < transmittance_.size(); ++face) {
        reflectance_[face] =
            std::min({reflectance_[face], 1 - transmittance_[face], static_cast<float>(max_reflectance)});
        if (!is_sheet_[face]) transmittance_[face] = std::sqrt(transmittance_[face]);
        mirrored_[face] =
            std::clamp(1 - transmittance_[face] - reflectance_[face] / static_cast<float>(max_reflectance),
                       0.0F, mirrored_[face]);
        if (glass[face] < 0) continue;
        transmittance_[face] = pane_of(glass[face]).passed;
        reflectance_[face] = mirrored_[face] = 0;
        is_sheet_[face] = true;
    }
}

bool Optics::has_mirrors() const {
    return std::ranges::any_of(transmittance_, [](float share) { return share < 0; }) ||
           std::ranges::any_of(mirrored_, [](float share) { return share > 0; });
}

std::vector<float> Optics::transmittance_in(const Geometry& geometry) const {
    std::vector<float> of_triangle;
    for (const std::uint32_t face : transport::deciding_faces(geometry, transmittance_, is_sheet_))
        of_triangle.push_back(transmittance_[face]);
    return of_triangle;
}

SpecularSurfaces Optics::specular_in(const Geometry& geometry) const {
    const std::vector<float> passed = transmittance_in(geometry);
    if (passed.empty() && !has_mirrors()) return {};
    SpecularSurfaces surfaces{std::vector<Specular>(geometry.patches.size()), has_mirrors()};
    for (std::size_t i = 0; i < passed.size(); ++i) {
        const Triangle& triangle = geometry.mesh.triangles[i];
        surfaces.of_patch[triangle.front].passed = passed[i];
        if (triangle.back != no_patch) surfaces.of_patch[triangle.back].passed = passed[i];
    }
    for (std::size_t patch = 0; patch < geometry.patches.size(); ++patch) {
        Specular& own = surfaces.of_patch[patch];
        if (own.passed >= 0) own.mirrored = std::min(mirrored_[geometry.patches[patch].face], 1 - own.passed);
    }
    return surfaces;
}

std::vector<float> Optics::reflectance_in(const Geometry& geometry) const {
    std::vector<float> of_patch;
    for (const Patch& patch : geometry.patches)
        of_patch.push_back(patch.is_blocker || patch.area == 0 ? 0 : reflectance_[patch.face]);
    return of_patch;
}

std::vector<float> Optics::returned_by_patches(const Geometry& geometry) const {
    std::vector<float> returned = reflectance_in(geometry);
    for (std::size_t patch = 0; patch < returned.size(); ++patch) {
        if (returned[patch] > 0) returned[patch] /= 1 - mirrored_[geometry.patches[patch].face];
    }
    const std::vector<std::uint32_t> faces = transport::deciding_faces(geometry, transmittance_, is_sheet_);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const float passed = transmittance_[faces[i]];
        for (const std::uint32_t patch :
             {geometry.mesh.triangles[i].front, geometry.mesh.triangles[i].back}) {
            if (passed == 0 || patch == no_patch || returned[patch] == 0) continue;
            // The wall behind an inlaid pane is part of the window.
            const float reflected =
                std::min(reflectance_[geometry.patches[patch].face], reflectance_[faces[i]]);
            returned[patch] =
                reflected > 0
                    ? reflected / std::max(1 - passed - mirrored_[geometry.patches[patch].face], reflected)
                    : 0;
        }
    }
    return returned;
}

}  // namespace nusselt::solar
