#include <nusselt/radiosity.hpp>

#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/thread_limit.hpp"
#include "physics/radiosity/lighting.hpp"
#include "physics/radiosity/model.hpp"
#include "physics/transport/anderson.hpp"

#include <set>

namespace nusselt {

using detail::Access;
using detail::SolutionData;
using namespace radiosity;

namespace {

constexpr int max_refinement = 8;
constexpr int max_steps = 300;
// Products are in single precision.
constexpr double min_residual = 1e-6;
constexpr int rays_per_site = 4;

// What is all but buried has too few rays in the open to say how bright it is there.
double gain_of(const Model& model, std::size_t patch) {
    return 1 / std::max(model.open_shares[patch], 0.01);
}

std::vector<Vec> direct_irradiance(const Model& model, const DirectLight& light) {
    std::vector<Vec> direct(model.size(), Vec(0));
    if (light.is_dark()) return direct;
#pragma omp parallel for schedule(dynamic, 64)
    for (std::uint32_t patch = 0; patch < to_index(direct.size()); ++patch) {
        std::uint32_t number = 64 * patch;
        for (const Site& site : model.sites_of(patch)) {
            const Vec point = site.eye + model.shading->caster.clearance(site.eye) * site.normal;
            direct[patch] += site.area / model.geometry().patches[patch].area *
                             light.irradiance(point, site.normal, rays_per_site, number++);
        }
        direct[patch] *= gain_of(model, patch);
    }
    return direct;
}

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

// One bounce after another. The unknown is the light that goes through the form factors: all but the lamps'.
class Bounces {
public:
    Bounces(SolutionData& data, FactorOperator& factor_operator)
        : data_(data),
          model_(*data.model),
          factor_operator_(factor_operator),
          sent_(model_.size()),
          taken_(model_.size(), glm::vec4(0)) {
        data.gathered.resize(model_.size());
        data.patches.resize(model_.size());
        unknown_ = shade();
    }

    // Returns the residual.
    double step() {
        std::transform(unknown_.begin(), unknown_.end(), sent_.begin(),
                       [](const Vec& value) { return glm::vec4(value, 0); });
        factor_operator_.multiply(sent_, taken_);
        const std::vector<Vec> result = shade();
        std::vector<Vec> change(result.size());
        double all_change = 0;
        double all_light = 0;
        for (std::size_t patch = 0; patch < result.size(); ++patch) {
            const double area = model_.geometry().patches[patch].area;
            change[patch] = std::sqrt(area) * (result[patch] - unknown_[patch]);
            all_change += glm::dot(change[patch], change[patch]);
            all_light += area * glm::dot(result[patch], result[patch]);
        }
        unknown_ = anderson_.next(result, change);
        return all_change == 0 ? 0 : std::sqrt(all_change / all_light);
    }

private:
    // From what was taken last to the solution's values, and to what is sent on.
    std::vector<Vec> shade() {
        std::vector<Vec> result(model_.size());
        for (std::size_t patch = 0; patch < result.size(); ++patch) {
            const std::uint32_t parent = model_.patch_mesh.parents[patch];
            const Shares& shares = model_.shares[patch];
            const Vec gathered =
                gain_of(model_, patch) * (Vec(taken_[patch]) + shares.sky * to_vec(data_.lighting.sky) +
                                          shares.ground * to_vec(data_.lighting.ground));
            const Vec reflectance = data_.reflectance(parent, model_.tints[patch]);
            const Vec emission = data_.emission(parent, model_.tints[patch]);
            result[patch] = reflectance * (gathered + data_.direct[patch]) +
                            (data_.light->is_lamp(parent) ? Vec(0) : emission);
            data_.gathered[patch] = glm::max(gathered, 0.0);
            data_.patches[patch] = {
                to_array(emission + reflectance * (data_.gathered[patch] + data_.direct[patch])),
                shares.sky + shares.ground, shares.backface};
        }
        return result;
    }

    SolutionData& data_;
    const Model& model_;
    FactorOperator& factor_operator_;
    std::vector<glm::vec4> sent_;
    std::vector<glm::vec4> taken_;
    std::vector<Vec> unknown_;
    transport::Anderson anderson_;
};

}  // namespace

struct Radiosity::State {
    State(const Scene& scene, const RadiosityOptions& options, const EngineOptions& engine_options)
        : engine(engine_options),
          threads(engine_options.threads),
          residual(options.residual),
          stop(options.stop),
          warnings(scene.warnings()) {
        if (options.refinement < 0 || options.refinement > max_refinement)
            fail(ErrorCode::bad_input, "the refinement must be from 0 to {}, not {}", max_refinement,
                 options.refinement);
        if (!(residual >= min_residual && residual <= 1))
            fail(ErrorCode::bad_input, "the residual must be from {} to 1, not {}", min_residual, residual);
        Stopwatch watch;
        const auto& given = Access::data_of(scene);
        if (given->symmetry != Symmetry{})
            fail(ErrorCode::bad_input, "radiosity needs the whole scene, with no planes of symmetry");
        warnings.insert(warnings.end(), given->appearance_warnings.begin(), given->appearance_warnings.end());
        lighting = first_lighting(scene, options, warnings);
        auto shading = std::make_unique<const ShadingScene>(given, lighting.materials);
        PatchMesh patch_mesh = cut_into_patches(*shading, DirectLight(*shading, lighting),
                                                0.25 * luminance(to_vec(lighting.sky)), options.refinement);
        first_seconds["patches"] = watch.lap();
        factor_operator.emplace(Access::make<Scene>(patch_mesh.scene), patch_mesh.row_count, options, engine);
        first_seconds["form_factors"] = watch.lap();
        model = std::make_shared<const Model>(std::move(shading), std::move(patch_mesh),
                                              factor_operator->shares());
        first_seconds["patches"] += watch.lap();
    }

    // The form factors' report, with what solving has added.
    void describe(Report& report) const {
        Report whole = factor_operator->report();
        whole.warnings.insert(whole.warnings.begin(), warnings.begin(), warnings.end());
        whole.seconds = std::move(report.seconds);
        whole.iterations = report.iterations;
        whole.residual = report.residual;
        report = std::move(whole);
    }

    Engine engine;
    std::optional<int> threads;
    double residual;
    std::stop_token stop;
    std::vector<std::string> warnings;
    StepTimes first_seconds;  // These count towards the first solution.
    Lighting lighting;
    std::optional<FactorOperator> factor_operator;
    std::shared_ptr<const Model> model;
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
    Stopwatch clock;
    const Model& model = *state_->model;
    check_lighting(state_->lighting, *model.shading->scene);
    const auto data = std::make_shared<SolutionData>();
    Report& report = data->report;
    report.seconds = std::exchange(state_->first_seconds, {});
    data->model = state_->model;
    data->lighting = state_->lighting;
    data->light = std::make_shared<DirectLight>(*model.shading, data->lighting);
    data->direct = direct_irradiance(model, *data->light);
    const Report& factors = state_->factor_operator->report();
    const double rays = 3.0 * factors.resolution * factors.resolution * static_cast<double>(factors.views) /
                        static_cast<double>(model.size());
    data->blur_rings = static_cast<int>(std::min(3100 / rays, 4.0));
    report.seconds["direct"] = clock.lap();

    Bounces bounces(*data, *state_->factor_operator);
    report.residual = 1;
    do {
        if (state_->stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        if (watch) {
            state_->describe(report);
            watch(Access::make<Solution>(std::make_shared<SolutionData>(*data)));
        }
        report.residual = bounces.step();
    } while (++report.iterations < max_steps && report.residual > state_->residual);
    report.seconds["bounces"] = clock.lap();

    state_->describe(report);
    warn_of_clamping(*data);
    if (!(report.residual <= state_->residual))
        report.warnings.push_back(
            fmt::format("the residual is still {:.2g} after {} steps", report.residual, report.iterations));
    if (std::all_of(data->patches.begin(), data->patches.end(),
                    [](const LitPatch& patch) { return patch.radiosity == Rgb{}; }))
        report.warnings.emplace_back("no light reaches any face; is the scene closed, or inside out?");
    double total = 0;
    for (const auto& step : report.seconds) total += step.second;
    report.seconds["total"] = total;
    return Access::make<Solution>(data);
}

}  // namespace nusselt
