#include <nusselt/engine.hpp>

#include "engine/engine_choice.hpp"
#include "engine/matrix_size.hpp"
#include "scene/surfaces.hpp"
#include "util/fail.hpp"
#include "util/stopwatch.hpp"

#include <omp.h>

#include <numeric>

namespace nusselt {

namespace {

constexpr int most_threads = 4096;

// OpenMP keeps this setting for each thread, so no other thread notices.
class ThreadLimit {
public:
    explicit ThreadLimit(std::optional<int> threads) {
        if (!threads) return;
        if (*threads < 1 || *threads > most_threads)
            fail(ErrorCode::bad_input, "there can be 1 to {} threads, not {}", most_threads, *threads);
        omp_set_num_threads(*threads);
    }
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;
    ~ThreadLimit() { omp_set_num_threads(before_); }

private:
    int before_ = omp_get_max_threads();
};

std::vector<Surface> describe_rows(const std::vector<Surface>& surfaces, const FactorOptions& options) {
    std::vector<Surface> rows(
        options.rows.count(options.sensors ? options.sensors->size() : surfaces.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::size_t index = options.rows.first + i * options.rows.step;
        const Sensor* sensor = options.sensors ? &(*options.sensors)[index] : nullptr;
        rows[i] = sensor == nullptr ? surfaces[index]
                                    : Surface{fmt::format("sensor:{}", index + 1), 0, sensor->position,
                                              to_array(unit_normal(*sensor))};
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
    explicit State(const EngineOptions& options) : threads(options.threads), engines(options) {}

    // With a matrix, the rows are stored there before the sink gets them.
    Report run(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome,
               SparseMatrix* matrix, const RowSink& sink) {
        const ThreadLimit limit(threads);
        Stopwatch whole;
        Stopwatch step;
        Report report{.patches = scene.geometry.patches.size(),
                      .threads = omp_get_max_threads(),
                      .warnings = scene.warnings};
        report.transport = report.ids = report.context = report.channel_order = report.renderer = "none";
        Job job(scene, options, dome);
        report.seconds["plan"] = step.lap();
        Backend& backend = engines.choose(job, report);
        report.seconds["start"] = step.lap();
        job.spread_views(backend.crowding());
        if (matrix != nullptr) {
            matrix->column_count = job.columns().count;
            reserve_matrix(job, backend, *matrix);
        }
        report.seconds["plan"] += step.lap();
        const auto pass_on = [&](Row row) {
            row.index = job.whole_index(row.index);
            if (matrix != nullptr) append(*matrix, row);
            sink(row);
        };
        backend.run(job, pass_on, report);
        report.views = job.view_count();
        report.resolution = backend.resolution_for(job);
        report.seconds["total"] = whole.lap();
        return report;
    }

    std::optional<int> threads;
    EngineChoice engines;
};

Engine::Engine(const EngineOptions& options) {
    const ThreadLimit limit(options.threads);
    state_ = std::make_unique<State>(options);
}

Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Report Engine::for_each_row(const Scene& scene, const RowSink& sink, const FactorOptions& options) {
    return state_->run(*scene.data_, options, std::nullopt, nullptr, sink);
}

FormFactors Engine::form_factors(const Scene& scene, const FactorOptions& options) {
    const SceneData& data = *scene.data_;
    FormFactors result;
    result.report = state_->run(data, options, std::nullopt, &result.matrix, [&](const Row& row) {
        result.escaped.push_back(row.escaped);
        result.backface.push_back(row.backface);
        if (data.has_blockers) result.blocked.push_back(row.blocked);
    });
    const std::vector<Surface> surfaces = scene.surfaces(options.by);
    result.rows = describe_rows(surfaces, options);
    for (const Surface& column : surfaces) result.column_names.push_back(column.name);
    return result;
}

Product Engine::apply(const Scene& scene, std::span<const double> x, std::size_t vector_count,
                      const FactorOptions& options) {
    const std::size_t columns = Grouping(*scene.data_, options.by).size();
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

SkyFactors Engine::sky_factors(const Scene& scene, const FactorOptions& options, SkyDome dome) {
    SkyFactors result;
    result.report = state_->run(*scene.data_, options, dome, &result.matrix, [&](const Row& row) {
        const bool sees_ground = !row.columns.empty() && row.columns[0] == 0;
        const double sky =
            std::accumulate(row.factors.begin() + (sees_ground ? 1 : 0), row.factors.end(), 0.0);
        result.sky_view_factors.push_back(std::min(sky, 1.0));
    });
    result.rows =
        describe_rows(options.sensors ? std::vector<Surface>{} : scene.surfaces(options.by), options);
    return result;
}

}  // namespace nusselt
