#include "scene/appearance.hpp"

#include <numbers>
#include <numeric>

namespace nusselt {

namespace {

bool varies(const Material& material, const Mesh& mesh) {
    return !mesh.colours.empty() || material.reflectance_map || material.emission_map || material.opacity_map;
}

}  // namespace

Vec barycentric(const TrianglePoints& corners, const Vec& point) {
    const Vec whole = area_vector(corners);
    const auto share = [&](std::size_t a, std::size_t b) {
        return glm::dot(area_vector({point, corners[a], corners[b]}), whole) / glm::dot(whole, whole);
    };
    return {share(1, 2), share(2, 0), share(0, 1)};
}

Appearance::Appearance(const SceneData& scene, std::span<const Material> materials)
    : scene_(scene), materials_(materials), first_corners_(scene.source.face_sizes.size()) {
    const Mesh& mesh = scene.source;
    std::exclusive_scan(mesh.face_sizes.begin(), mesh.face_sizes.end(), first_corners_.begin(),
                        std::size_t{0});
    std::vector<bool> is_decoded(materials.size());
    for (const std::uint32_t number : mesh.face_materials) {
        if (is_decoded[number]) continue;
        is_decoded[number] = true;
        for (const Texture* map : {&materials[number].reflectance_map, &materials[number].emission_map}) {
            if (*map) std::ignore = (*map)({0, 0});
        }
        if (materials[number].opacity_map) std::ignore = materials[number].opacity_map({0, 0});
    }
}

std::vector<Vec> Appearance::outline_of(std::uint32_t face) const {
    std::vector<Vec> outline(scene_.source.face_sizes[face]);
    for (std::size_t i = 0; i < outline.size(); ++i) outline[i] = position(first_corners_[face] + i);
    return outline;
}

// By the triangle of the face's fan that holds the point best.
Appearance::Blend Appearance::blend_at(std::uint32_t face, const Vec& point) const {
    const Mesh& mesh = scene_.source;
    const std::size_t first = first_corners_[face];

    Blend blend{{first, first, first}, {1, 0, 0}};
    double best = -std::numeric_limits<double>::infinity();
    for (std::size_t i = first + 2; i < first + mesh.face_sizes[face] && best < 0; ++i) {
        const Vec shares = barycentric({position(first), position(i - 1), position(i)}, point);
        const double min_share = std::min({shares.x, shares.y, shares.z});
        if (!is_finite(shares) || min_share <= best) continue;
        best = min_share;
        blend = {{first, i - 1, i}, shares};
    }
    return blend;
}

// Without coordinates, each place stands for a random one of the map, and patches get its mean.
Uv Appearance::map_place(std::uint32_t face, const Vec& point) const {
    if (!scene_.source.uvs.empty()) return blend_at(face, point).of(scene_.source.uvs);
    return {1e6 * (point.x + 0.7 * point.z) / scene_.geometry.size,
            1e6 * (point.y - 0.3 * point.z) / scene_.geometry.size};
}

double Appearance::opacity_at(std::uint32_t face, const Vec& point) const {
    const Material& material = materials_[scene_.source.face_materials[face]];
    if (!material.opacity_map) return 1;
    const double opacity = material.opacity_map(map_place(face, point));
    return opacity > 0 ? std::min(opacity, 1.0) : 0;
}

Tint Appearance::tint_at(std::uint32_t patch, const Vec& point) const {
    const Material& material = materials_[material_of(patch)];
    if (!varies(material, scene_.source)) return {};
    const auto checked = [](const Rgb& colour) {
        return is_finite(to_vec(colour)) ? glm::max(to_vec(colour), 0.0) : Vec(0);
    };
    const Mesh& mesh = scene_.source;
    const std::uint32_t face = scene_.geometry.patches[patch].face;
    Tint tint{.opacity = opacity_at(face, point)};
    if (material.reflectance_map)
        tint.reflectance = checked(material.reflectance_map(map_place(face, point)));
    if (!mesh.colours.empty()) tint.reflectance *= checked(blend_at(face, point).of(mesh.colours));
    if (material.emission_map)
        tint.emission = checked(material.emission_map(mesh.emission_uvs.empty()
                                                          ? map_place(face, point)
                                                          : blend_at(face, point).of(mesh.emission_uvs)));
    return tint;
}

std::optional<Vec> Appearance::normal_at(std::uint32_t face, const Vec& point, const Vec& flat) const {
    const std::vector<Vec3>& normals = scene_.source.normals;
    if (normals.empty()) return {};
    const Blend blend = blend_at(face, point);
    Vec sum{0};
    for (int i = 0; i < 3; ++i) sum += blend.shares[i] * glm::normalize(to_vec(normals[blend.corners[i]]));
    const Vec normal = glm::normalize(sum);
    if (!is_finite(normal)) return {};
    return glm::dot(normal, flat) < 0 ? -normal : normal;
}

Tint Appearance::mean_tint(std::uint32_t patch, const TriangleMesh& mesh, std::span<const Quad> cells) const {
    const Material& material = materials_[material_of(patch)];
    if (cells.empty() || !varies(material, scene_.source)) return {};
    constexpr int count = 89;
    Tint sum{Vec(0), Vec(0), 0};
    double total = 0;
    for (const Quad& quad : cells) {
        const Cell cell(mesh, quad);
        for (int i = 0; i < count; ++i) {
            const Vec2 place((i + 0.5) / count, glm::fract(0.5 + i * std::numbers::phi));
            const Tint tint = tint_at(patch, cell.at(place));
            const double weight = cell.stretch(place) * std::max(tint.opacity, 1e-9);
            sum = {sum.reflectance + weight * tint.reflectance, sum.emission + weight * tint.emission,
                   sum.opacity + weight};
            total += cell.stretch(place);
        }
    }
    return {sum.reflectance / sum.opacity, sum.emission / sum.opacity, sum.opacity / total};
}

}  // namespace nusselt
