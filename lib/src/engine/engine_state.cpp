#include "engine/engine_state.hpp"

#include "base/digest.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/thread_limit.hpp"

namespace nusselt {

using detail::EngineState;

namespace {

std::string rays_key_of(const FactorOptions& options, const Geometry& geometry) {
    std::uint64_t revision = 0;
    for (const Body& body : geometry.bodies) revision += body.revision;
    return fmt::format("{} {} {} {} {} {} {} {} {}", static_cast<int>(options.by), options.rows.first,
                       options.rows.end, options.rows.step,
                       options.row_list ? Digest().add(*options.row_list).text() : "all",
                       options.sensors ? Digest().add(*options.sensors).text() : "surfaces",
                       options.resolution.value_or(0), options.samples.value_or(0), revision);
}

void check_sensor_names(const FactorOptions& options) {
    const std::vector<std::string>& names = options.sensor_names;
    const std::size_t count = options.sensors ? options.sensors->size() : 0;
    if (!names.empty() && names.size() != count)
        fail(ErrorCode::bad_input, "there are {} names for {} sensors", names.size(), count);
    if (const std::string* name = repeated_among(names))
        fail(ErrorCode::bad_input, "two sensors are called '{}'", *name);
}

}  // namespace

std::vector<Surface> describe_rows(const Prepared& prepared, const FactorOptions& options) {
    const Grouping& grouping = prepared.grouping(options.by);
    const RowSelection selection(options, options.sensors ? options.sensors->size() : grouping.size());
    check_sensor_names(options);
    const std::vector<std::string>* names = options.sensors ? nullptr : &prepared.names(options.by);
    const Geometry& geometry = prepared.scene().geometry;
    const auto measure = [&](std::size_t index) {
        return measure_surface(geometry, grouping.patches_of(index), (*names)[index]);
    };
    // Rows of many patches are few, and slow to measure.
    const auto measure_all = [&] {
        std::vector<Surface> all(grouping.size());
        parallel_for(
            all.size(), [&](std::size_t index) { all[index] = measure(index); }, 1);
        return all;
    };
    const bool is_worth_keeping =
        names != nullptr && geometry.bodies.empty() && 64 * grouping.size() < geometry.patches.size();
    const std::vector<Surface>* kept =
        is_worth_keeping
            ? &prepared.derived(fmt::format("surfaces {}", static_cast<int>(options.by)), measure_all)
            : nullptr;
    std::vector<Surface> rows(selection.size());
    parallel_for(rows.size(), [&](std::size_t row) {
        const std::size_t index = selection.whole_index(row);
        if (names != nullptr) {
            rows[row] = kept != nullptr ? (*kept)[index] : measure(index);
        } else {
            const Sensor& sensor = (*options.sensors)[index];
            rows[row] = {options.sensor_names.empty() ? sensor_name(index) : options.sensor_names[index], 0,
                         sensor.position, to_array(unit_normal(sensor))};
        }
    });
    return rows;
}

EngineState::EngineState(const EngineOptions& given) : options(given) {
    const ThreadLimit limit(options.threads);
    chooser = std::make_shared<BackendChooser>(given);
}

EngineState& EngineState::with(const std::shared_ptr<const SceneData>& scene) {
    if (!prepared || &prepared->scene() != scene.get()) prepared = std::make_shared<Prepared>(scene);
    return *this;
}

Report EngineState::run(const FactorOptions& factor_options, const Destination& destination,
                        std::optional<SkyDome> dome) const {
    const ThreadLimit limit(options.threads);
    Stopwatch watch;
    Report report{.patches = prepared->scene().geometry.patches.size(), .threads = omp_get_max_threads()};
    const Job job(prepared, factor_options, dome);
    report.seconds["total"] = report.seconds["plan"] = watch.lap();
    run_job(job, *chooser, destination, report);
    report.seconds["total"] += watch.lap();
    return report;
}

FormFactors EngineState::form_factors(const FactorOptions& factor_options) const {
    const ThreadLimit limit(options.threads);
    FormFactors result;
    const auto keep_shares = [&](const Row& row) {
        result.escaped.push_back(row.escaped);
        result.backface.push_back(row.backface);
        if (prepared->scene().has_blockers) result.blocked.push_back(row.blocked);
    };
    result.report = run(factor_options, {keep_shares, &result.matrix});
    result.rows = describe_rows(*prepared, factor_options);
    return result;
}

std::vector<std::string> EngineState::column_names(GroupBy by, std::size_t count) const {
    const ThreadLimit limit(options.threads);
    std::vector<std::string> names = prepared->names(by);
    for (std::size_t patch = 0; names.size() < count; ++patch)
        names.push_back(patch == 0 ? "(ground)" : fmt::format("(sky {})", patch));
    return names;
}

Operand EngineState::operand(std::span<const double> x, std::size_t vector_count,
                             const FactorOptions& factor_options) const {
    const SceneData& scene = prepared->scene();
    const std::size_t columns =
        prepared->grouping(factor_options.by).size() +
        (factor_options.dome ? Sky(*factor_options.dome, scene.up, 0).patch_count() : 0);
    if (vector_count == 0 || x.size() % vector_count != 0 || x.size() / vector_count != columns)
        fail(ErrorCode::bad_input, "x has {} values, for {} vectors of {} columns", x.size(), vector_count,
             columns);
    return {x, vector_count, rays_key_of(factor_options, scene.geometry)};
}

Product EngineState::apply(const Operand& operand, const FactorOptions& factor_options,
                           SparseMatrix* matrix) const {
    Product product;
    const std::size_t whole_count = factor_options.sensors ? factor_options.sensors->size()
                                                           : prepared->grouping(factor_options.by).size();
    resize_in_parallel(product.y, RowSelection(factor_options, whole_count).size() * operand.vector_count);
    double* next = product.y.data();
    const auto keep = [&](const Row& row) {
        for (const double value : row.factors) *next++ = value;
    };
    product.report = run(factor_options, {keep, matrix, &operand});
    return product;
}

}  // namespace nusselt
