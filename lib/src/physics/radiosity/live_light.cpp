#include "physics/radiosity/live_light.hpp"

#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "physics/radiosity/caustics.hpp"
#include "physics/radiosity/lighting.hpp"
#include "physics/radiosity/masks.hpp"
#include "physics/radiosity/materials.hpp"
#include "physics/transport/sheets.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace nusselt::radiosity {

namespace {

using detail::SolutionData;
using live::PatchLight;

// In sizes of the scene: well over what floats resolve, and too little to see.
constexpr double sheet_lift = 2e-5;
constexpr double parting = 1e-4;
// Photons take long, so they wait until nothing has changed for so many rays.
constexpr double rays_before_photons = 256;
// A step ends early rather than start a batch that is mostly the cost of launching it.
constexpr double min_batch_seconds = 1e-3;

bool have_same_colours(const Lighting& a, const Lighting& b) {
    return std::ranges::equal(a.materials, b.materials, [](const Material& p, const Material& q) {
        return p.reflectance == q.reflectance && p.emission == q.emission;
    });
}

bool have_same_lights(const Lighting& a, const Lighting& b) {
    const auto fields = [](const Light& light) {
        return std::tie(light.kind, light.intensity, light.position, light.direction, light.inner_angle,
                        light.outer_angle, light.range);
    };
    return a.sky == b.sky && a.ground == b.ground &&
           std::ranges::equal(a.lights, b.lights, {}, fields, fields);
}

std::vector<live::Gloss> glosses_of(const Model& model, std::span<const std::uint32_t> deciding_faces) {
    std::vector<live::Gloss> glosses;
    for (int colour = 0; colour < 3; ++colour) {
        const std::vector<Specular> own =
            specular_patches(*model.shading, model.geometry(), deciding_faces, colour);
        if (!own.empty()) glosses.resize(own.size());
        for (std::size_t patch = 0; patch < own.size(); ++patch) glosses[patch].colours[colour] = own[patch];
    }
    return glosses;
}

// What is buried keeps its old light for when it comes out, but has none.
Vec unless_buried(const PatchLight& mean, const glm::vec4& light) {
    return mean.gathered.w > 0 || mean.direct.w == 0 ? Vec(light) : Vec(0);
}

LitPatch lit_patch(const SolutionData& data, std::size_t patch, const PatchLight& mean) {
    const std::uint32_t parent = data.model->patch_mesh.parents[patch];
    const Tint& tint = data.model->tints[patch];
    return {to_array(data.emission(parent, tint) +
                     data.reflectance(parent, tint) * unless_buried(mean, mean.gathered + mean.direct)),
            mean.shares.y, mean.shares.x};
}

// As Report::error_estimate, from how the sites of each patch scatter. It is that of the gathered light.
double noise_in(const SolutionData& data, std::span<const PatchLight> means) {
    const Model& model = *data.model;
    const auto light_of = [&](std::size_t patch) { return luminance(to_vec(data.patches[patch].radiosity)); };
    double area = 0;
    double power = 0;
    for (std::size_t patch = 0; patch < model.size(); ++patch) {
        area += model.geometry().patches[patch].area;
        power += model.geometry().patches[patch].area * light_of(patch);
    }
    double sum = 0;
    for (std::size_t patch = 0; patch < model.size() && power > 0; ++patch) {
        const PatchLight& mean = means[patch];
        const double variance = std::max(mean.towards.w - std::pow(luminance(Vec(mean.gathered)), 2), 0.0);
        const double gain = luminance(data.reflectance(model.patch_mesh.parents[patch], model.tints[patch])) /
                            (light_of(patch) + 0.1 * power / area);
        if (mean.gathered.w > 0)
            sum += model.geometry().patches[patch].area * gain * gain * variance / mean.gathered.w;
    }
    return sum > 0 ? std::sqrt(sum / area) : 0;
}

}  // namespace

std::vector<PatchLight> means_of(const SolutionData& solution, std::uint32_t epoch) {
    const Model& model = *solution.model;
    const double sites = solution.rays / RAYS_PER_SITE;
    const double relative_variance = sites * std::pow(solution.report.error_estimate.value_or(0), 2);
    std::vector<PatchLight> means(model.size());
    parallel_for(model.size(), [&](std::size_t patch) {
        const auto cells = model.geometry().cells_of(to_index(patch));
        const Vec normal = cells.empty() ? Vec(0) : Cell(model.geometry().mesh, cells[0]).normal();
        means[patch] = {{solution.gathered[patch], sites * model.open_shares[patch]},
                        {solution.direct[patch], sites},
                        {is_finite(normal) ? luminance(solution.direct[patch]) * normal : Vec(0),
                         (1 + relative_variance) * std::pow(luminance(solution.gathered[patch]), 2)},
                        {solution.patches[patch].backface, solution.patches[patch].escaped, epoch, 0}};
    });
    return means;
}

LiveLight::LiveLight(const EngineOptions& engine, const RadiosityOptions& options, Motion& motion)
    : motion_(motion),
      refinement_(options.refinement),
      seed_(options.seed),
      stop_(options.stop),
      sweeps_(engine) {}

void LiveLight::start_from(std::shared_ptr<const Model> model) {
    sweeps_.unload();
    scene_.reset();
    patches_.reset();
    cut_ = {};
    standing_ = cut_.model = std::move(model);
    cut_parts_ = motion_.parts();
    parts_kept_apart_ = 1;
    first_light_.reset();
    carried_.clear();
    is_mirrored_light_stale_ = true;
}

void LiveLight::start_from(const std::shared_ptr<const SolutionData>& solution) {
    start_from(solution->model);
    first_light_ = solution;
    has_new_patches_ = false;
}

std::string LiveLight::why_cut_anew() const {
    const Parts& parts = motion_.parts();
    const std::vector<Pose> rest = earlier_poses(cut_parts_, parts);
    for (std::size_t part = 1; part < rest.size(); ++part) {
        if (parts.poses[part].mirrors() != rest[part].mirrors()) return "an object was mirrored";
        if (parts.poses[part].is_visible && !rest[part].is_visible) return "an object without any was shown";
    }
    if (parts.poses.size() == parts_kept_apart_ || rest == parts.poses) return "";
    const auto lies_across = [&](const auto& pair) {
        return parts.of_face[pair.first] != parts.of_face[pair.second];
    };
    return std::ranges::any_of(cut_.model->shading->geometry().findings.covered, lies_across)
               ? "an object that moves had covered part of another"
               : "";
}

// All parts are there, and a little out of place, so that none loses patches to another.
void LiveLight::cut_anew(const Lighting& lighting) {
    const std::shared_ptr<const Model> old = cut_.model;
    Parts apart = motion_.parts();
    for (std::size_t part = 1; part < apart.poses.size(); ++part) {
        const Vec way =
            1.0 + glm::fract(static_cast<double>(part) * Vec(0.8191725134, 0.6710436067, 0.5497004779));
        apart.poses[part] = {glm::translate(glm::dmat4(1), parting * old->geometry().size * way) *
                             apart.poses[part].transform};
    }
    auto shading = std::make_unique<const ShadingScene>(motion_.settled_in(apart), old->shading->materials);
    PatchMesh patch_mesh = cut_into_patches(*shading, lighting, refinement_);
    std::vector<Shares> unknown(patch_mesh.row_count);

    const std::vector<PatchLight> means = scene_         ? sweeps_.means()
                                          : first_light_ ? means_of(*first_light_, 0)
                                                         : carried_;
    std::vector<glm::dvec4> of_parent(shading->geometry().patches.size());
    for (std::size_t patch = 0; patch < means.size(); ++patch)
        of_parent[old->patch_mesh.parents[patch]] +=
            old->geometry().patches[patch].area * glm::dvec4(Vec(means[patch].gathered), 1);

    start_from(std::make_shared<const Model>(std::move(shading), std::move(patch_mesh), std::move(unknown)));
    standing_.reset();
    cut_parts_ = std::move(apart);
    has_new_patches_ = true;
    parts_kept_apart_ = cut_parts_.poses.size();
    for (const std::uint32_t parent : std::span(cut_.model->patch_mesh.parents).first(cut_.model->size())) {
        const glm::dvec4& sum = of_parent[parent];
        carried_.push_back({{sum.w > 0 ? Vec(sum) / sum.w : Vec(0), 0}, {}, {}, {}});
    }
}

void LiveLight::load() {
    const Model& model = *cut_.model;
    const ShadingScene& shading = *model.shading;
    if (scene_) carried_ = sweeps_.means();
    sweeps_.unload();
    scene_.reset();
    const std::vector<std::uint32_t> deciding_faces =
        transport::deciding_faces(model.geometry(), shading.transmittances, shading.is_sheet);
    patches_.emplace(cut_out_masks(shading, model.patch_mesh, deciding_faces)->geometry, motion_.parts(),
                     earlier_poses(cut_parts_, motion_.parts()), sheet_lift * model.geometry().size);
    scene_.emplace(patches_->geometry());
    scene_->glosses = glosses_of(model, deciding_faces);

    sweeps_.note_change();
    double rays = 0;
    if (const auto first = std::exchange(first_light_, {})) {
        carried_ = means_of(*first, sweeps_.epoch());
        rays = first->rays;
        cut_.lighting = first->lighting;
        cut_.mirrored = first->mirrored;
        for (std::size_t patch = 0; patch < cut_.mirrored.size(); ++patch)
            cut_.mirrored[patch] *= model.gain_of(patch);
        is_mirrored_light_stale_ = false;
    }
    carried_.resize(model.size());
    sweeps_.load(*scene_, std::exchange(carried_, {}), rays);
}

void LiveLight::finish_patches() {
    const Model& model = *cut_.model;
    live::LiveScene& scene = scene_.value();
    const DirectLight light(*model.shading, cut_.lighting);
    auto finishes = vector_in_parallel<live::Finish>(model.geometry().patches.size() + 1);
    parallel_for(model.size(), [&](std::size_t patch) {
        const std::uint32_t parent = model.patch_mesh.parents[patch];
        const Tint& tint = model.tints[patch];
        Vec stopped(1);
        for (int colour = 0; colour < 3 && !scene.glosses.empty(); ++colour)
            stopped[colour] = diffuse_share(scene.glosses[patch].colours[colour]);
        finishes[patch] = {
            {glm::min(cut_.reflectance(parent, tint), max_reflectance * stopped), tint.opacity},
            {glm::sign(stopped) * cut_.emission(parent, tint), light.is_lamp(parent) ? 1 : 0},
            {cut_.mirrored.empty() ? Vec(0) : cut_.mirrored[patch], 0}};
    });
    scene.set_finishes(std::move(finishes));
}

void LiveLight::catch_up(const Lighting& lighting) {
    if (!have_same_colours(lighting, cut_.lighting) || !have_same_lights(lighting, cut_.lighting))
        check_lighting(lighting, *cut_.model->shading->scene);
    const Parts& parts = motion_.parts();
    if (std::string reason = why_cut_anew(); !reason.empty()) {
        cut_anew(lighting);
        cut_because_ = "the patches were cut anew: " + reason;
    }
    if (parts_kept_apart_ != parts.poses.size() && !are_posed_alike(cut_parts_, parts))
        parts_kept_apart_ = parts.poses.size();
    const bool is_new = !patches_ || !patches_->can_follow(parts.poses);
    bool has_moved = false;
    if (is_new) {
        has_moved = patches_ || !are_posed_alike(cut_parts_, parts);
        load();
    } else {
        has_moved = patches_->follow(parts.poses);
        scene_->follow_bodies();
    }
    const bool has_new_colours = !have_same_colours(lighting, cut_.lighting);
    const bool has_new_lights = !have_same_lights(lighting, cut_.lighting);
    if (has_new_colours || has_new_lights) cut_.lighting = lighting;
    if (is_new || has_new_colours) finish_patches();
    if (is_new || has_new_lights) scene_->set_lights(lighting.lights);
    if (has_moved) standing_.reset();
    if (!has_moved && !has_new_colours && !has_new_lights) return;
    sweeps_.note_change();
    is_mirrored_light_stale_ = true;
}

void LiveLight::follow_mirrors() {
    if (!is_mirrored_light_stale_ || !cut_.model->shading->has_mirrors ||
        sweeps_.rays() < rays_before_photons)
        return;
    const Model& model = *model_as_it_stands();
    std::vector<Vec> mirrored = mirrored_irradiance(model, DirectLight(*model.shading, cut_.lighting));
    is_mirrored_light_stale_ = false;
    if (mirrored.empty() && cut_.mirrored.empty()) return;
    for (std::size_t patch = 0; patch < mirrored.size(); ++patch) mirrored[patch] *= model.gain_of(patch);
    cut_.mirrored = std::move(mirrored);
    finish_patches();
    sweeps_.note_change();
}

LiveStep LiveLight::step(const Lighting& lighting, double seconds) {
    Stopwatch watch;
    catch_up(lighting);
    const double changes = watch.lap();
    double sweeping = 0;
    do {
        if (stop_.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        live::Sweep sweep = scene_.value().sweep();
        sweep.sky = {to_vec(lighting.sky), 0};
        sweep.ground = {to_vec(lighting.ground), 0};
        sweep.up = {cut_.model->shading->up(), sweep.up.w};
        sweep.seed = static_cast<std::uint32_t>(seed_ ^ seed_ >> 32U);
        sweeps_.run(sweep, seconds - changes - sweeping);
        follow_mirrors();
        sweeping += watch.lap();
    } while (changes + sweeping + min_batch_seconds < seconds);

    LiveStep done{sweeps_.rays(), std::exchange(has_new_patches_, false), report()};
    done.report.seconds = {{"changes", changes}, {"sweeps", sweeping}, {"total", changes + sweeping}};
    return done;
}

Report LiveLight::report() const {
    Report report;
    sweeps_.describe(report);
    report.transport = report.ids = report.context = report.channel_order = report.reported_channel_order =
        "none";
    report.patches = cut_.model->size();
    report.threads = omp_get_max_threads();
    if (!cut_because_.empty()) report.fallbacks.push_back(cut_because_);
    return report;
}

std::vector<LitPatch> LiveLight::patches(const Lighting& lighting) {
    catch_up(lighting);
    const std::vector<PatchLight>& means = sweeps_.means();
    auto lit = vector_in_parallel<LitPatch>(means.size());
    parallel_for(means.size(), [&](std::size_t patch) { lit[patch] = lit_patch(cut_, patch, means[patch]); });
    return lit;
}

const std::shared_ptr<const Model>& LiveLight::model_as_it_stands() {
    if (standing_) return standing_;
    const Model& cut = *cut_.model;
    auto shading = std::make_unique<const ShadingScene>(motion_.settled(), cut.shading->materials);
    PatchMesh patch_mesh = cut.patch_mesh;
    patch_mesh.scene = std::make_shared<SceneData>(*patch_mesh.scene);
    Geometry& geometry = patch_mesh.scene->geometry;
    geometry =
        MovablePatches(std::move(geometry), motion_.parts(), earlier_poses(cut_parts_, motion_.parts()), 0)
            .joined_like(shading->geometry());
    return standing_ = std::make_shared<Model>(std::move(shading), std::move(patch_mesh),
                                               std::vector<Shares>(), cut.tints);
}

std::shared_ptr<const SolutionData> LiveLight::solution(const Lighting& lighting,
                                                        std::span<const std::string> warnings) {
    catch_up(lighting);
    const auto data = std::make_shared<SolutionData>();
    data->model = model_as_it_stands();
    data->lighting = lighting;
    data->light = std::make_shared<DirectLight>(*data->model->shading, lighting);
    const std::vector<PatchLight>& means = sweeps_.means();
    for (std::size_t patch = 0; patch < means.size(); ++patch) {
        const PatchLight& mean = means[patch];
        data->direct.push_back(unless_buried(mean, mean.direct));
        data->gathered.push_back(unless_buried(mean, mean.gathered));
        data->patches.push_back(lit_patch(*data, patch, mean));
    }
    data->rays = sweeps_.rays();
    data->report = report();
    data->report.warnings.assign(warnings.begin(), warnings.end());
    data->report.error_estimate = noise_in(*data, means);
    return data;
}

}  // namespace nusselt::radiosity
