#include <nusselt/engine.hpp>

#include "raster/raster_engine.hpp"
#include "scene/surfaces.hpp"

#include <numeric>

namespace nusselt {

namespace {

std::vector<Surface> describe_rows(const SceneData& scene, const FactorOptions& options) {
    if (!options.sensors) return describe_surfaces(scene, options.by);
    std::vector<Surface> rows;
    for (const Sensor& sensor : *options.sensors) {
        rows.push_back(
            {"sensor:" + std::to_string(rows.size() + 1), 0, sensor.position, to_array(unit_normal(sensor))});
    }
    return rows;
}

void append(SparseMatrix& matrix, const Row& row) {
    matrix.columns.insert(matrix.columns.end(), row.columns.begin(), row.columns.end());
    matrix.values.insert(matrix.values.end(), row.factors.begin(), row.factors.end());
    matrix.row_starts.push_back(matrix.values.size());
}

}  // namespace

struct Engine::State {
    explicit State(const EngineOptions& options) : raster(options) {}

    Report run(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome,
               const RowSink& sink) {
        Stopwatch watch;
        Report report{.patches = scene.geometry.patches.size(), .warnings = scene.warnings};
        raster.run(Job(scene, options, dome), sink, report);
        report.seconds["total"] = watch.lap();
        return report;
    }

    raster::RasterEngine raster;
};

Engine::Engine(const EngineOptions& options) : state_(std::make_unique<State>(options)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Report Engine::for_each_row(const Scene& scene, const RowSink& sink, const FactorOptions& options) {
    return state_->run(*scene.data_, options, std::nullopt, sink);
}

FormFactors Engine::form_factors(const Scene& scene, const FactorOptions& options) {
    const SceneData& data = *scene.data_;
    FormFactors result;
    result.report = state_->run(data, options, std::nullopt, [&](const Row& row) {
        append(result.matrix, row);
        result.escaped.push_back(row.escaped);
        result.backface.push_back(row.backface);
        if (data.has_blockers) result.blocked.push_back(row.blocked);
    });
    result.rows = describe_rows(data, options);
    for (const Surface& column : options.sensors ? scene.surfaces(options.by) : result.rows) {
        result.column_names.push_back(column.name);
    }
    result.matrix.column_count = result.column_names.size();
    return result;
}

SkyFactors Engine::sky_factors(const Scene& scene, const FactorOptions& options, SkyDome dome) {
    const SceneData& data = *scene.data_;
    SkyFactors result;
    result.report = state_->run(data, options, dome, [&](const Row& row) {
        append(result.matrix, row);
        const bool sees_ground = !row.columns.empty() && row.columns[0] == 0;
        const double sky =
            std::accumulate(row.factors.begin() + (sees_ground ? 1 : 0), row.factors.end(), 0.0);
        result.sky_view_factors.push_back(std::min(sky, 1.0));
    });
    result.matrix.column_count = Sky(dome, data.up, data.north).patch_count();
    result.rows = describe_rows(data, options);
    return result;
}

}  // namespace nusselt
