// The form factors that a heat balance needs.
#include "physics/thermal/heat_factors.hpp"

#include "app_support.hpp"
#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/factor_operator.hpp"
#include "physics/thermal/conditions.hpp"
#include "physics/thermal/sweep.hpp"

namespace nusselt {

namespace {

constexpr double max_heat_entries = 1.5e8;

// At the default effort, the matrix of many rows would take more memory than the balance gains from.
// Hemicubes need their pixels, and a checkpoint keeps the effort that it began with.
std::optional<int> resolution_for_heat(std::size_t rows, const FactorOptions& given, EngineKind engine) {
    const auto size = static_cast<double>(rows);
    if (given.resolution || size * size <= max_heat_entries || given.tolerance || given.samples ||
        !given.checkpoint.empty() || engine == EngineKind::raster)
        return given.resolution;
    return 2 *
           std::max(static_cast<int>(std::sqrt(max_heat_entries / (3 * default_view_budget(rows))) / 2), 2);
}

Scene with_specular_surfaces(const SceneData& given, GroupBy by, std::span<const Condition> conditions,
                             std::span<const Surface> rows) {
    const Grouping grouping(given, by);
    auto scene = std::make_shared<SceneData>(given);
    std::vector<Specular>& of_patch = scene->specular.of_patch;
    of_patch.resize(given.geometry.patches.size());
    for (std::size_t row = 0; row < conditions.size(); ++row) {
        const auto passed = static_cast<float>(conditions[row].transmittance);
        // Rounding must leave no ray on a surface that stops none.
        const float mirrored =
            thermal::stopped_by(conditions[row]) == 0 ? 1 : static_cast<float>(conditions[row].specular);
        for (const std::uint32_t patch : grouping.patches_of(row)) of_patch[patch] = {passed, mirrored};
    }
    for (const Triangle& triangle : given.geometry.mesh.triangles) {
        if (triangle.back == no_patch || of_patch[triangle.front].passed == of_patch[triangle.back].passed)
            continue;
        const auto name_at = [&](std::uint32_t patch) {
            return grouping.group_of(patch) == Grouping::no_group ? "a blocker"
                                                                  : rows[grouping.group_of(patch)].name;
        };
        fail(ErrorCode::bad_input, "{} and {} lie back to back, and so need the same transmittance",
             name_at(triangle.front), name_at(triangle.back));
    }
    return detail::Access::make<Scene>(std::shared_ptr<const SceneData>(std::move(scene)));
}

// A small matrix keeps its double precision, as one to a tolerance must. A checkpoint holds a whole one.
bool suits_operator(const Scene& scene, const FactorOptions& options) {
    const std::size_t rows = scene.surface_count(options.by);
    return std::pow(rows, 2) > max_heat_entries && !options.tolerance && options.checkpoint.empty() &&
           options.rows.count(rows) == rows;
}

}  // namespace

Scene thermal::scene_for_heat(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                              FactorOptions& options, const HeatOptions* heat_options) {
    if (options.sensors || options.dome || options.row_list)
        fail(ErrorCode::bad_input, "heat and exchange factors take no sensors, no dome and no list of rows");
    const std::vector<Surface> rows = scene.surfaces(options.by);
    heat_options != nullptr ? check_model(conditions, rows, *heat_options) : check_optics(conditions, rows);
    options.resolution =
        resolution_for_heat(rows.size(), options, detail::Access::state_of(engine).chooser->asked_for());
    if (std::ranges::none_of(conditions, thermal::is_specular)) return scene;
    return with_specular_surfaces(*detail::Access::data_of(scene), options.by, conditions, rows);
}

HeatBalance solve_heat_gathered(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                                FactorOptions factor_options, const HeatOptions& options,
                                const std::function<bool(FormFactors&)>& gather) {
    Stopwatch watch;
    const Scene traced = thermal::scene_for_heat(engine, scene, conditions, factor_options, &options);
    const thermal::SunBeam beam = thermal::trace_sun(engine, traced, conditions, factor_options, options);
    FormFactors factors = engine.form_factors(traced, factor_options);
    if (!gather(factors)) return {};
    const double seconds_for_factors = watch.lap();
    HeatBalance balance = thermal::balance_whole(factors, conditions, options, beam);
    add_fallbacks(balance.report, beam.fallbacks);
    balance.report.seconds["total"] = seconds_for_factors + (balance.report.seconds["balance"] = watch.lap());
    return balance;
}

HeatBalance thermal::solve_on_operator(Engine& engine, const Scene& scene,
                                       std::span<const Condition> conditions,
                                       const FactorOptions& factor_options, const HeatOptions& options,
                                       std::optional<std::size_t> budget) {
    Stopwatch watch;
    FactorOptions settled = factor_options;
    const Scene traced = scene_for_heat(engine, scene, conditions, settled, &options);
    const SunBeam beam = trace_sun(engine, traced, conditions, settled, options);
    const auto prepared = detail::Access::state_of(engine).with(detail::Access::data_of(traced)).prepared;
    FactorOperator factor_operator(engine, prepared, settled, budget);
    FormFactors factors;
    factor_operator.store_on_host([&](const Row& row) {
        factors.escaped.push_back(row.escaped);
        factors.backface.push_back(row.backface);
        factors.blocked.push_back(row.blocked);
    });
    factors.rows = describe_rows(*prepared, settled);
    factors.report = factor_operator.report();
    const double seconds_for_factors = watch.lap();
    const Sweep sweep = [&](const auto& visit) {
        factor_operator.for_each_block(
            [&](const RowBlock& block) { visit(RowRun(block, conditions.size())); });
    };
    HeatBalance balance = balance_swept(std::move(factors), sweep, conditions, options, beam);
    add_fallbacks(balance.report, beam.fallbacks);
    add_fallbacks(balance.report, factor_operator.report().fallbacks);
    balance.report.seconds["total"] = seconds_for_factors + (balance.report.seconds["balance"] = watch.lap());
    return balance;
}

HeatBalance solve_heat(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                       const FactorOptions& factor_options, const HeatOptions& options) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    if (suits_operator(scene, factor_options))
        return thermal::solve_on_operator(engine, scene, conditions, factor_options, options);
    return solve_heat_gathered(engine, scene, conditions, factor_options, options,
                               [](const FormFactors& /*whole*/) { return true; });
}

}  // namespace nusselt
