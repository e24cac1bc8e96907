#include <nusselt/radiosity.hpp>

#include "app_support.hpp"
#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/thread_limit.hpp"
#include "engine/early_start.hpp"
#include "physics/radiosity/lighting.hpp"
#include "physics/radiosity/live_light.hpp"
#include "physics/radiosity/still_light.hpp"

#include <set>

namespace nusselt {

using detail::Access;
using detail::SolutionData;
using namespace radiosity;

namespace {

constexpr int max_refinement = 8;
// Products are in single precision.
constexpr double min_residual = 1e-6;
constexpr double max_step_seconds = 3600;

void warn_of_clamping(SolutionData& data) {
    const Model& model = *data.model;
    std::set<std::string> names;
    for (std::size_t patch = 0; patch < model.size(); ++patch) {
        const Material& material = data.material(model.patch_mesh.parents[patch]);
        const Vec given = to_vec(material.reflectance) * model.tints[patch].reflectance;
        if (given[largest_axis(given)] > max_reflectance) names.insert(material.name);
    }
    if (names.empty()) return;
    data.report.warnings.push_back(fmt::format(
        "the reflectance of {} is clamped to {}: {}", counted(names.size(), "material"), max_reflectance,
        list_some(names.size(),
                  [&](std::size_t i) { return to_utf8(*std::next(names.begin(), static_cast<int>(i))); })));
}

}  // namespace

std::vector<std::string> warnings_for_light(const Scene& scene) {
    const SceneData& data = *Access::data_of(scene);
    std::vector<std::string> warnings = data.warnings;
    std::erase(warnings, see_through_warning(data, data.see_through_faces));
    return warnings;
}

struct Radiosity::State {
    State(const Scene& scene, RadiosityOptions its_options, const EngineOptions& engine_options)
        : engine(engine_options),
          threads(engine_options.threads),
          options(std::move(its_options)),
          warnings(warnings_for_light(scene)) {
        if (options.refinement < 0 || options.refinement > max_refinement)
            fail(ErrorCode::bad_input, "the refinement must be from 0 to {}, not {}", max_refinement,
                 options.refinement);
        if (!(options.residual >= min_residual && options.residual <= 1))
            fail(ErrorCode::bad_input, "the residual must be from {} to 1, not {}", min_residual,
                 options.residual);
        const auto& given = Access::data_of(scene);
        if (given->symmetry != Symmetry{})
            fail(ErrorCode::bad_input, "radiosity needs the whole scene, with no planes of symmetry");
        warnings.insert(warnings.end(), given->appearance_warnings.begin(), given->appearance_warnings.end());
        lighting = first_lighting(scene, options, warnings);
        materials = lighting.materials;
        make_model(given);
        motion.emplace(model->shading->scene);
        modelled_parts = motion->parts();
        // It was given for this call, and what it refers to may soon be gone.
        options.progress = {};
        live.emplace(engine_options, options, *motion);
        live->start_from(model);
    }

    void make_model(const std::shared_ptr<const SceneData>& given) {
        Stopwatch watch;
        auto shading = std::make_unique<const ShadingScene>(given, materials);
        // The scene as it is given has no more rows than it will have patches.
        const FactorOptions least_work{.by = GroupBy::patch, .resolution = 8, .samples = 1};
        PatchMesh patch_mesh =
            while_starting(*Access::state_of(engine).chooser, Job(*given, least_work),
                           [&] { return cut_into_patches(*shading, lighting, options.refinement); });
        first_seconds["patches"] = watch.lap();
        exchange.emplace(engine, *shading, patch_mesh, options);
        std::vector<Shares> shares = exchange->find_shares();
        first_seconds["form_factors"] = watch.lap();
        model = std::make_shared<const Model>(std::move(shading), std::move(patch_mesh), std::move(shares));
        first_seconds["patches"] += watch.lap();
    }

    void follow_motion() {
        if (modelled_parts && are_posed_alike(*modelled_parts, motion->parts())) return;
        modelled_parts.reset();
        make_model(motion->settled());
        modelled_parts = motion->parts();
    }

    // The form factors' report, with what solving has added.
    void describe(Report& report) const {
        Report whole = exchange->report();
        whole.warnings.insert(whole.warnings.begin(), warnings.begin(), warnings.end());
        whole.seconds = std::move(report.seconds);
        whole.error_estimate = report.error_estimate;
        whole.iterations = report.iterations;
        whole.residual = report.residual;
        report = std::move(whole);
    }

    Engine engine;
    std::optional<int> threads;
    RadiosityOptions options;
    std::vector<std::string> warnings;
    StepTimes first_seconds;  // These count towards the next solution.
    Lighting lighting;
    std::vector<Material> materials;  // As they were at first.
    std::optional<Motion> motion;
    std::optional<Parts> modelled_parts;  // Unset if the two below do not belong together.
    std::optional<Exchange> exchange;
    std::shared_ptr<const Model> model;
    std::optional<LiveLight> live;
};

Radiosity::Radiosity(const Scene& scene, const RadiosityOptions& options, const EngineOptions& engine) {
    const ThreadLimit limit(engine.threads);
    state_ = std::make_unique<State>(scene, options, engine);
}

Radiosity::Radiosity(Radiosity&& other) noexcept = default;
Radiosity& Radiosity::operator=(Radiosity&& other) noexcept = default;
Radiosity::~Radiosity() = default;

Lighting& Radiosity::lighting() {
    return state_->lighting;
}

Solution Radiosity::solve(const std::function<void(const Solution&)>& watch) {
    const ThreadLimit limit(state_->threads);
    check_lighting(state_->lighting, *state_->model->shading->scene);
    state_->follow_motion();
    const auto data = std::make_shared<SolutionData>();
    Report& report = data->report;
    report.seconds = std::exchange(state_->first_seconds, {});
    data->model = state_->model;
    data->lighting = state_->lighting;
    solve_still(*data, *state_->exchange, state_->options.residual, [&](const std::function<void()>& take) {
        if (state_->options.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        if (!watch) return;
        take();
        state_->describe(report);
        watch(Access::make<Solution>(std::make_shared<SolutionData>(*data)));
    });

    state_->describe(report);
    warn_of_clamping(*data);
    if (!(report.residual <= state_->options.residual))
        report.warnings.push_back(
            fmt::format("the residual is still {:.2g} after {} steps", report.residual, report.iterations));
    if (std::all_of(data->patches.begin(), data->patches.end(),
                    [](const LitPatch& patch) { return patch.radiosity == Rgb{}; }))
        report.warnings.emplace_back("no light reaches any face; is the scene closed, or inside out?");
    double total = 0;
    for (const auto& step : report.seconds) total += step.second;
    report.seconds["total"] = total;
    state_->live->start_from(data);
    return Access::make<Solution>(data);
}

void Radiosity::set_transform(const std::string& pattern, const Transform& transform) {
    state_->motion->set_transform(pattern, transform);
}

void Radiosity::set_visible(const std::string& pattern, bool is_visible) {
    state_->motion->set_visible(pattern, is_visible);
}

LiveStep Radiosity::step(double seconds) {
    if (!(seconds >= 0 && seconds <= max_step_seconds))
        fail(ErrorCode::bad_input, "a step takes from 0 to {} seconds, not {}", max_step_seconds, seconds);
    const ThreadLimit limit(state_->threads);
    return state_->live->step(state_->lighting, seconds);
}

std::vector<LitPatch> Radiosity::patches() {
    const ThreadLimit limit(state_->threads);
    return state_->live->patches(state_->lighting);
}

Solution Radiosity::solution() {
    const ThreadLimit limit(state_->threads);
    return Access::make<Solution>(state_->live->solution(state_->lighting, state_->warnings));
}

LiveLight& live_light_of(Radiosity& radiosity) {
    return *Access::state_of(radiosity).live;
}

}  // namespace nusselt
