#include "physics/radiosity/model.hpp"

#include <numbers>

namespace nusselt::radiosity {

namespace {

constexpr std::size_t sites_per_patch = 16;
constexpr int burial_rays = 8;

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

bool is_buried(const ShadingScene& shading, const Site& site, BurialRule rule) {
    const auto is_back = [&](const Hit& hit) {
        const std::uint32_t back = shading.geometry().mesh.triangles[hit.triangle].back;
        return !hit.on_front && !shading.passes_light(hit.triangle) &&
               (back == no_patch || (rule.counts_two_sided && shading.geometry().patches[back].is_back));
    };
    const Vec origin = site.eye + shading.caster.clearance(site.eye) * site.normal;
    for (int i = 0; i < burial_rays; ++i) {
        const double rise = (i + 0.3) / burial_rays;
        const Vec direction =
            rise * site.normal + std::sqrt(1 - rise * rise) *
                                     tangent_of(site.normal, 2 * std::numbers::pi * std::numbers::phi * i);
        const auto hit = shading.caster.first_hit(origin, direction);
        if (!(hit && is_back(*hit)) && --rule.exceptions < 0) return false;
    }
    return true;
}

Model::Model(std::unique_ptr<const ShadingScene> its_shading, PatchMesh its_patch_mesh,
             std::vector<Shares> its_shares, std::vector<Tint> its_tints)
    : shading(std::move(its_shading)),
      patch_mesh(std::move(its_patch_mesh)),
      shares(std::move(its_shares)),
      tints(std::move(its_tints)),
      open_shares(size(), 1) {
    const bool has_tints = !tints.empty();
    resize_in_parallel(tints, size());
#pragma omp parallel for schedule(dynamic, 256)
    for (std::uint32_t patch = 0; patch < to_index(size()); ++patch) {
        if (!has_tints)
            tints[patch] = shading->appearance.mean_tint(patch_mesh.parents[patch], geometry().mesh,
                                                         geometry().cells_of(patch));
        const double backface = shares.empty() ? 0.5 : shares[patch].backface;
        if (backface < 0.5 / sites_per_patch) continue;
        double open = 0;
        for (const Site& site : backface < 1 - 1e-6 ? sites_of(patch) : std::vector<Site>())
            open += is_buried(*shading, site) ? 0 : site.area / geometry().patches[patch].area;
        open_shares[patch] = shares.empty() ? open : std::max({open, 1 - backface, 0.0});
    }
}

const std::shared_ptr<const SceneData>& Model::whole_scene() const {
    std::call_once(made_whole_scene_, [&] {
        const auto scene = std::make_shared<SceneData>(*patch_mesh.scene);
        scene->source = shading->scene->source;
        scene->roles = shading->scene->roles;
        whole_scene_ = scene;
    });
    return whole_scene_;
}

const Fans& Model::fans() const {
    std::call_once(made_fans_, [this] { fans_ = make_fans(*shading, patch_mesh); });
    return *fans_;
}

// At Gauss's nodes, since random places would show as grain.
std::vector<Site> Model::sites_of(std::uint32_t patch) const {
    static const std::vector<Vec2> four{{0.0694318442, 0.1739274226},
                                        {0.3300094782, 0.3260725774},
                                        {0.6699905218, 0.3260725774},
                                        {0.9305681558, 0.1739274226}};
    static const std::vector<Vec2> two{{0.2113248654, 0.5}, {0.7886751346, 0.5}};
    std::vector<Site> sites;
    sites.reserve(sites_per_patch);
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

std::optional<Model::Place> Model::locate(std::uint32_t triangle, bool back, const Vec& point) const {
    const Triangle& given = shading->geometry().mesh.triangles[triangle];
    const std::uint32_t parent = back ? given.back : given.front;
    const Geometry& fine = geometry();
    std::optional<Place> found;
    double best = -std::numeric_limits<double>::infinity();
    const Box around = Box{point, point}.grown(4 * fine.tolerance.at(fine.size));
    const auto visit = [&](std::uint32_t index) {
        const Triangle& own = fine.mesh.triangles[index];
        const auto is_child = [&](std::uint32_t patch) {
            return patch < size() && patch_mesh.parents[patch] == parent;
        };
        // Faces that were moved back to back share a triangle only in the shading scene.
        const bool on_back = is_child(own.back);
        const std::uint32_t patch = on_back ? own.back : own.front;
        if (!is_child(patch)) return;
        Vec shares_of_corners = barycentric(fine.mesh.points(own), point);
        const double least = std::min({shares_of_corners.x, shares_of_corners.y, shares_of_corners.z});
        if (!(least > best)) return;
        best = least;
        shares_of_corners = glm::max(shares_of_corners, 0.0);
        found = {patch, index, on_back, shares_of_corners / glm::dot(shares_of_corners, Vec(1))};
    };
    fine.tree.search([&](const Box& box) { return best < 0 && box.overlaps(around); }, visit);
    return found;
}

std::vector<Vec> Model::means_at_fans(std::span<const Vec> values) const {
    const auto weight_of = [&](std::uint32_t patch) {
        return open_shares[patch] * open_shares[patch] + 1e-12;
    };
    std::vector<double> fan_weights(fans().size());
    for (const auto& [fan, patch] : fans().members()) fan_weights[fan] += weight_of(patch);
    std::vector<Vec> means(fans().size(), Vec(0));
    for (const auto& [fan, patch] : fans().members())
        means[fan] += weight_of(patch) / fan_weights[fan] * values[patch];
    return means;
}

std::vector<Vec> Model::blurred(std::vector<Vec> values, int rings) const {
    std::vector<double> counts(size());
    for (const auto& [fan, patch] : fans().members()) ++counts[patch];
    for (; rings > 0; --rings) {
        const std::vector<Vec> means = means_at_fans(values);
        std::fill(values.begin(), values.end(), Vec(0));
        for (const auto& [fan, patch] : fans().members()) values[patch] += means[fan] / counts[patch];
    }
    return values;
}

std::vector<Vec> Model::at_fans(std::vector<Vec> values, int rings) const {
    return means_at_fans(blurred(std::move(values), rings));
}

}  // namespace nusselt::radiosity
