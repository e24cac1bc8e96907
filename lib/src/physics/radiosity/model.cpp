#include "physics/radiosity/model.hpp"

#include <numbers>

namespace nusselt::radiosity {

namespace {

constexpr std::size_t sites_per_patch = 16;
constexpr int burial_rays = 8;

bool is_buried(const ShadingScene& shading, const Site& site) {
    const Vec origin = site.eye + shading.caster.clearance(site.eye) * site.normal;
    for (int i = 0; i < burial_rays; ++i) {
        const double rise = (i + 0.3) / burial_rays;
        const Vec direction =
            rise * site.normal + std::sqrt(1 - rise * rise) *
                                     tangent_of(site.normal, 2 * std::numbers::pi * std::numbers::phi * i);
        const auto hit = shading.caster.first_hit(origin, direction);
        if (!hit || hit->on_front || shading.geometry().mesh.triangles[hit->triangle].back != no_patch)
            return false;
    }
    return true;
}

// Patches run into each other where they face alike, and nothing stands between them.
Fans make_fans(const ShadingScene& shading, const PatchMesh& patch_mesh) {
    const Geometry& geometry = patch_mesh.scene->geometry;
    std::vector<Vec> middles(patch_mesh.row_count, Vec(0));
    std::vector<Vec> normals(patch_mesh.row_count, Vec(0));
    for (std::uint32_t patch = 0; patch < middles.size(); ++patch) {
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            middles[patch] += cell.area() / geometry.patches[patch].area * cell.centroid();
            normals[patch] += cell.area_vector() / geometry.patches[patch].area;
        }
    }
    const auto owner_of = [&](std::uint32_t index, bool back) {
        const Triangle& triangle = geometry.mesh.triangles[index];
        const std::uint32_t patch = back ? triangle.back : triangle.front;
        return patch < patch_mesh.row_count ? patch : no_patch;
    };
    const auto joins = [&](std::uint32_t vertex, std::uint32_t a, std::uint32_t b) {
        const double cosine = glm::dot(normals[a], normals[b]);
        if (cosine < crease_cosine) return false;
        const Vec& at = geometry.mesh.vertices[vertex];
        const double reach = 0.3 * std::min(glm::distance(at, middles[a]), glm::distance(at, middles[b]));
        // High enough to clear the ridge between them.
        const double lift =
            shading.caster.clearance(at) + reach * (0.1 + std::sqrt(std::max(1 - cosine * cosine, 0.0)));
        const Vec from = at + reach * glm::normalize(middles[a] - at) + lift * normals[a];
        const Vec to = at + reach * glm::normalize(middles[b] - at) + lift * normals[b];
        return from == to ||
               !shading.caster.is_blocked(from, glm::normalize(to - from), glm::distance(from, to));
    };
    return {geometry.mesh, owner_of, joins};
}

}  // namespace

Model::Model(std::unique_ptr<const ShadingScene> its_shading, PatchMesh its_patch_mesh,
             std::vector<Shares> its_shares)
    : shading(std::move(its_shading)),
      patch_mesh(std::move(its_patch_mesh)),
      shares(std::move(its_shares)),
      tints(size()),
      open_shares(size(), 1),
      fans(make_fans(*shading, patch_mesh)) {
#pragma omp parallel for schedule(dynamic, 256)
    for (std::uint32_t patch = 0; patch < to_index(size()); ++patch) {
        tints[patch] = shading->appearance.mean_tint(patch_mesh.parents[patch], geometry().mesh,
                                                     geometry().cells_of(patch));
        const double backface = shares[patch].backface;
        if (backface < 0.5 / sites_per_patch) continue;
        double open = 0;
        for (const Site& site : sites_of(patch))
            open += is_buried(*shading, site) ? 0 : site.area / geometry().patches[patch].area;
        open_shares[patch] = std::max(open, 1 - backface);
    }
}

// At Gauss's nodes, since random places would show as grain.
std::vector<Site> Model::sites_of(std::uint32_t patch) const {
    static const std::vector<Vec2> four{{0.0694318442, 0.1739274226},
                                        {0.3300094782, 0.3260725774},
                                        {0.6699905218, 0.3260725774},
                                        {0.9305681558, 0.1739274226}};
    static const std::vector<Vec2> two{{0.2113248654, 0.5}, {0.7886751346, 0.5}};
    std::vector<Site> sites;
    for (const Quad& quad : geometry().cells_of(patch)) {
        const Cell cell(geometry().mesh, quad);
        if (!(cell.area() > 0)) continue;
        const Vec normal = cell.normal();
        const Vec lift = lift_share * geometry().tolerance.at(cell.first_half()) * normal;
        const std::vector<Vec2>& nodes = cell.area() > 0.4 * geometry().patches[patch].area ? four : two;
        for (const Vec2& u : nodes) {
            for (const Vec2& v : nodes)
                sites.push_back({cell.at({u.x, v.x}) + lift, normal, u.y * v.y * cell.stretch({u.x, v.x})});
        }
    }
    return sites;
}

std::vector<Vec> Model::at_fans(std::vector<Vec> values, int rings) const {
    const auto weight_of = [&](std::uint32_t patch) {
        return open_shares[patch] * open_shares[patch] + 1e-12;
    };
    std::vector<double> fan_weights(fans.size());
    for (const auto& [fan, patch] : fans.members()) fan_weights[fan] += weight_of(patch);
    std::vector<double> counts(size());
    for (const auto& [fan, patch] : fans.members()) ++counts[patch];
    for (;; --rings) {
        std::vector<Vec> means(fans.size(), Vec(0));
        for (const auto& [fan, patch] : fans.members())
            means[fan] += weight_of(patch) / fan_weights[fan] * values[patch];
        if (rings == 0) return means;
        std::fill(values.begin(), values.end(), Vec(0));
        for (const auto& [fan, patch] : fans.members()) values[patch] += means[fan] / counts[patch];
    }
}

}  // namespace nusselt::radiosity
