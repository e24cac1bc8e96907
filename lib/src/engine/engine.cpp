#include <nusselt/engine.hpp>

#include "app_support.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"

#include <numeric>

namespace nusselt {

using detail::Access;

std::vector<Surface> describe_rows(const Scene& scene, const FactorOptions& options) {
    return describe_rows(Prepared(Access::data_of(scene)), options);
}

Engine::Engine(const EngineOptions& options) : state_(std::make_unique<detail::EngineState>(options)) {}

Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Report Engine::for_each_row(const Scene& scene, const RowSink& sink, const FactorOptions& options) {
    return state_->with(Access::data_of(scene)).run(options, {sink});
}

FormFactors Engine::form_factors(const Scene& scene, const FactorOptions& options) {
    FormFactors result = state_->with(Access::data_of(scene)).form_factors(options);
    result.column_names = state_->column_names(options.by, result.matrix.column_count);
    return result;
}

Product Engine::apply(const Scene& scene, std::span<const double> x, std::size_t vector_count,
                      const FactorOptions& options) {
    state_->with(Access::data_of(scene));
    return state_->apply(state_->operand(x, vector_count, options), options);
}

SkyFactors Engine::sky_factors(const Scene& scene, const FactorOptions& options) {
    SkyFactors result;
    const auto sum_sky = [&](const Row& row) {
        const bool sees_ground = !row.columns.empty() && row.columns[0] == 0;
        const double sky =
            std::accumulate(row.factors.begin() + (sees_ground ? 1 : 0), row.factors.end(), 0.0);
        result.sky_view_factors.push_back(std::min(sky, 1.0));
    };
    result.report = state_->with(Access::data_of(scene))
                        .run(options, {sum_sky, &result.matrix}, options.dome.value_or(SkyDome{}));
    result.rows = describe_rows(*state_->prepared, options);
    return result;
}

IdImage id_image(Engine& engine, const Scene& scene, const FactorOptions& options) {
    const detail::EngineState& state = Access::state_of(engine).with(Access::data_of(scene));
    const ThreadLimit limit(state.options.threads);
    const Job job(state.prepared, options);
    Report ignored;
    Backend& backend = state.chooser->choose(job, ignored);
    const Task task{job, backend.effort_for(job)};
    IdImage image{task.effort.resolution, job.columns().count, backend.first_image(task)};
    if (image.ids.empty()) fail(ErrorCode::bad_input, "only the engine raster has ID images");
    return image;
}

// A job of no rows has all that comes before the first.
Report Engine::self_test() {
    const Scene scene(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .corners = {0, 1, 2}});
    const FactorOptions no_rows{.rows = {.end = 0}};
    const Report first = form_factors(scene, no_rows).report;
    Report report = sky_factors(scene, no_rows).report;
    for (const std::string& line : first.fallbacks) {
        if (std::find(report.fallbacks.begin(), report.fallbacks.end(), line) == report.fallbacks.end())
            report.fallbacks.push_back(line);
    }
    return report;
}

}  // namespace nusselt
