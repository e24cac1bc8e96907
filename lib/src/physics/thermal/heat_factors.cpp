// The form factors that a heat balance needs.
#include "app_support.hpp"
#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "physics/thermal/conditions.hpp"

namespace nusselt {

namespace {

// At the default effort, the matrix of many rows would take more memory than the balance gains from.
// Hemicubes need their pixels, and a checkpoint keeps the effort that it began with.
std::optional<int> resolution_for_heat(std::size_t rows, const FactorOptions& given, EngineKind engine) {
    constexpr double max_entries = 1.5e8;
    const auto size = static_cast<double>(rows);
    if (given.resolution || size * size <= max_entries || given.tolerance || given.samples ||
        !given.checkpoint.empty() || engine == EngineKind::raster)
        return given.resolution;
    return 2 * std::max(static_cast<int>(std::sqrt(max_entries / (3 * default_view_budget(rows))) / 2), 2);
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

}  // namespace

FormFactors factors_for_heat(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                             FactorOptions options) {
    if (options.sensors || options.dome || options.row_list)
        fail(ErrorCode::bad_input, "a heat balance takes no sensors, no dome and no list of rows");
    const std::vector<Surface> rows = scene.surfaces(options.by);
    thermal::check_conditions(conditions, rows);
    options.resolution =
        resolution_for_heat(rows.size(), options, detail::Access::state_of(engine).chooser->asked_for());
    if (std::ranges::none_of(conditions, thermal::is_specular)) return engine.form_factors(scene, options);
    return engine.form_factors(
        with_specular_surfaces(*detail::Access::data_of(scene), options.by, conditions, rows), options);
}

HeatBalance solve_heat(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                       const FactorOptions& factor_options, const HeatOptions& options) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    const FormFactors factors = factors_for_heat(engine, scene, conditions, factor_options);
    Stopwatch watch;
    HeatBalance balance = balance_with_mirrors(factors, conditions, options);
    balance.report.seconds["total"] += balance.report.seconds["balance"] = watch.lap();
    return balance;
}

}  // namespace nusselt
