#include <nusselt/engine.hpp>

#include "base/access.hpp"
#include "engine/engine_state.hpp"
#include "engine/job_run.hpp"

#include "app_support.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "scene/surfaces.hpp"

#include <numeric>

namespace nusselt {

namespace {

std::vector<Surface> select_rows(const std::vector<Surface>& surfaces, const FactorOptions& options) {
    std::vector<Surface> rows(
        options.rows.count(options.sensors ? options.sensors->size() : surfaces.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::size_t index = options.rows.first + i * options.rows.step;
        const Sensor* sensor = options.sensors ? &(*options.sensors)[index] : nullptr;
        rows[i] = sensor == nullptr
                      ? surfaces[index]
                      : Surface{sensor_name(index), 0, sensor->position, to_array(unit_normal(*sensor))};
    }
    return rows;
}

}  // namespace

std::vector<Surface> describe_rows(const Scene& scene, const FactorOptions& options) {
    return select_rows(options.sensors ? std::vector<Surface>{} : scene.surfaces(options.by), options);
}

Report detail::EngineState::run(const SceneData& scene, const FactorOptions& factor_options,
                                std::optional<SkyDome> dome, SparseMatrix* matrix, const RowSink& sink) {
    const ThreadLimit limit(options.threads);
    Stopwatch watch;
    Report report{.patches = scene.geometry.patches.size(), .threads = omp_get_max_threads()};
    const Job job(scene, factor_options, dome);
    report.seconds["total"] = report.seconds["plan"] = watch.lap();
    run_job(job, chooser, matrix, sink, report);
    report.seconds["total"] += watch.lap();
    return report;
}

Engine::Engine(const EngineOptions& options) {
    const ThreadLimit limit(options.threads);
    state_ = std::make_unique<detail::EngineState>(options);
}

Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Report Engine::for_each_row(const Scene& scene, const RowSink& sink, const FactorOptions& options) {
    return state_->run(*detail::Access::data_of(scene), options, std::nullopt, nullptr, sink);
}

FormFactors Engine::form_factors(const Scene& scene, const FactorOptions& options) {
    const SceneData& data = *detail::Access::data_of(scene);
    FormFactors result;
    result.report = state_->run(data, options, std::nullopt, &result.matrix, [&](const Row& row) {
        result.escaped.push_back(row.escaped);
        result.backface.push_back(row.backface);
        if (data.has_blockers) result.blocked.push_back(row.blocked);
    });
    const std::vector<Surface> surfaces = scene.surfaces(options.by);
    result.rows = select_rows(surfaces, options);
    for (const Surface& column : surfaces) result.column_names.push_back(column.name);
    for (std::size_t patch = 0; result.column_names.size() < result.matrix.column_count; ++patch)
        result.column_names.push_back(patch == 0 ? "(ground)" : fmt::format("(sky {})", patch));
    return result;
}

Product Engine::apply(const Scene& scene, std::span<const double> x, std::size_t vector_count,
                      const FactorOptions& options) {
    const std::size_t columns = scene.surface_count(options.by) +
                                (options.dome ? Sky(*options.dome, scene.up(), 0).patch_count() : 0);
    if (vector_count == 0 || x.size() % vector_count != 0 || x.size() / vector_count != columns) {
        fail(ErrorCode::bad_input, "x has {} values, for {} vectors of {} columns", x.size(), vector_count,
             columns);
    }
    Product product;
    const auto multiply = [&](const Row& row) {
        for (std::size_t k = 0; k < vector_count; ++k) {
            double sum = 0;
            for (std::size_t i = 0; i < row.columns.size(); ++i)
                sum += row.factors[i] * x[row.columns[i] * vector_count + k];
            product.y.push_back(sum);
        }
    };
    product.report = for_each_row(scene, multiply, options);
    return product;
}

SkyFactors Engine::sky_factors(const Scene& scene, const FactorOptions& options) {
    SkyFactors result;
    result.report = state_->run(*detail::Access::data_of(scene), options, options.dome.value_or(SkyDome{}),
                                &result.matrix, [&](const Row& row) {
                                    const bool sees_ground = !row.columns.empty() && row.columns[0] == 0;
                                    const double sky = std::accumulate(
                                        row.factors.begin() + (sees_ground ? 1 : 0), row.factors.end(), 0.0);
                                    result.sky_view_factors.push_back(std::min(sky, 1.0));
                                });
    result.rows = describe_rows(scene, options);
    return result;
}

IdImage id_image(Engine& engine, const Scene& scene, const FactorOptions& options) {
    detail::EngineState& state = detail::Access::state_of(engine);

    const ThreadLimit limit(state.options.threads);
    const Job job(*detail::Access::data_of(scene), options);
    Report ignored;
    Backend& backend = state.chooser.choose(job, ignored);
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
