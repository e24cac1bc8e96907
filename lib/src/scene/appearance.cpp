#include "scene/appearance.hpp"

#include <numbers>
#include <numeric>

namespace nusselt {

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
    }
}

std::vector<Vec> Appearance::outline_of(std::uint32_t face) const {
    std::vector<Vec> outline(scene_.source.face_sizes[face]);
    for (std::size_t i = 0; i < outline.size(); ++i) outline[i] = position(first_corners_[face] + i);
    return outline;
}

// By the triangle of the face's fan that holds the point best.
Uv Appearance::uv_at(const std::vector<Uv>& set, std::uint32_t patch, const Vec& point) const {
    const Mesh& mesh = scene_.source;
    const std::uint32_t face = scene_.geometry.patches[patch].face;
    const std::size_t first = first_corners_[face];

    Uv uv = set[first];
    double best = -std::numeric_limits<double>::infinity();
    for (std::size_t i = first + 2; i < first + mesh.face_sizes[face] && best < 0; ++i) {
        const Vec shares = barycentric({position(first), position(i - 1), position(i)}, point);
        const double min_share = std::min({shares.x, shares.y, shares.z});
        if (!is_finite(shares) || min_share <= best) continue;
        best = min_share;
        for (std::size_t axis = 0; axis < 2; ++axis)
            uv[axis] = glm::dot(shares, Vec(set[first][axis], set[i - 1][axis], set[i][axis]));
    }
    return uv;
}

Tint Appearance::tint_at(std::uint32_t patch, const Vec& point) const {
    const Material& material = materials_[material_of(patch)];
    if (!material.reflectance_map && !material.emission_map) return {};
    const auto look_up = [&](const Texture& map, const Uv& uv) {
        const Vec colour = map ? to_vec(map(uv)) : Vec(1);
        return is_finite(colour) ? glm::max(colour, 0.0) : Vec(0);
    };
    // Without coordinates, each place stands for a random one of the map, and patches get its mean.
    const Uv uv = scene_.source.uvs.empty() ? Uv{1e6 * (point.x + 0.7 * point.z) / scene_.geometry.size,
                                                 1e6 * (point.y - 0.3 * point.z) / scene_.geometry.size}
                                            : uv_at(scene_.source.uvs, patch, point);
    return {look_up(material.reflectance_map, uv), look_up(material.emission_map, uv)};
}

Tint Appearance::mean_tint(std::uint32_t patch, const TriangleMesh& mesh, std::span<const Quad> cells) const {
    const Material& material = materials_[material_of(patch)];
    if (cells.empty() || (!material.reflectance_map && !material.emission_map)) return {};
    constexpr int count = 89;
    Tint sum{Vec(0), Vec(0)};
    double total = 0;
    for (const Quad& quad : cells) {
        const Cell cell(mesh, quad);
        for (int i = 0; i < count; ++i) {
            const Vec2 place((i + 0.5) / count, glm::fract(0.5 + i * std::numbers::phi));
            const double weight = cell.stretch(place);
            const Tint tint = tint_at(patch, cell.at(place));
            sum = {sum.reflectance + weight * tint.reflectance, sum.emission + weight * tint.emission};
            total += weight;
        }
    }
    return {sum.reflectance / total, sum.emission / total};
}

}  // namespace nusselt
