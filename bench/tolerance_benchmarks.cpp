// Whole matrices to a tolerance of 1e-4. `bound` is what the report states. `error` is the worst entry of
// some rows against a run at a fifth of the tolerance with another seed: by rays on a GPU where floats allow
// that, and otherwise by pairs.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "backends/beams/float_fitness.hpp"
#include "backends/contour/contour_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/access.hpp"
#include "device/cl/device.hpp"
#include "scenes/generated.hpp"

#include <fmt/core.h>

namespace nusselt::bench {

namespace {

constexpr std::size_t checked_rows = 8;

double true_error(const Scene& scene, FactorOptions options, const FormFactors& found) {
    static const EngineOptions defaults;
    const bool has_gpu = std::ranges::any_of(ocl::list_devices(""), ocl::is_gpu);
    const auto rays = has_gpu ? ocl::ray_backend.start({defaults}) : nullptr;
    const auto pairs = contour::openmp_backend.start({defaults});
    const bool are_pairs_affordable = found.report.engine == "contour";
    if (!has_gpu && !are_pairs_affordable)
        throw Error(ErrorCode::path_unavailable, "the reference needs a GPU");
    options.tolerance = *options.tolerance / 5;
    options.seed = 4711;
    const Job job(*detail::Access::data_of(scene), options);
    double worst = 0;
    const std::size_t step = job.row_count() / checked_rows + 1;
    for (std::size_t row = step / 2; row < job.row_count(); row += step) {
        const auto compare = [&](const Row& known) {
            std::vector<double> differences(job.columns().count);
            for (std::size_t i = 0; i < known.columns.size(); ++i)
                differences[known.columns[i]] = known.factors[i];
            for (std::size_t column = 0; column < differences.size(); ++column)
                differences[column] -= found.matrix.at(row, column);
            differences.insert(differences.end(),
                               {known.escaped - found.escaped[row], known.backface - found.backface[row]});
            for (const double difference : differences) worst = std::max(worst, std::abs(difference));
        };
        const bool by_rays =
            !are_pairs_affordable || (has_gpu && rays::rounding_error(job, row) < *options.tolerance / 2);
        Report ignored;
        (by_rays ? rays : pairs)->run({job, job.ray_effort(), {row, row + 1}}, compare, ignored);
    }
    return worst;
}

void time_tolerance(benchmark::State& state, Engine& engine, const Scene& scene,
                    const FactorOptions& options) {
    // The first job with a tolerance builds a kernel.
    std::ignore = engine.form_factors(Scene(scenes::benchmark_room(1)), {.tolerance = 1e-2});
    const MemoryWatch memory;
    const FormFactors result = engine.form_factors(scene, options);
    state.counters["peak_MiB"] = memory.peak_mebibytes();
    state.counters["bound"] = result.report.error_estimate.value_or(1);
    state.counters["error"] = true_error(scene, options, result);
    report_run(state, result.report);
}

}  // namespace

void register_tolerance_benchmarks() {
    const auto add = [](const std::string& name, const std::function<Scene()>& make,
                        FactorOptions options = {}) {
        options.tolerance = options.tolerance.value_or(1e-4);
        const auto add_on = [&](const char* where, EngineKind kind, std::optional<int> threads) {
            add_benchmark(fmt::format("tolerance/{}/{}", where, name), [=](benchmark::State& state) {
                time_tolerance(state, warm_engine(kind, threads), make(), options);
            });
        };
        add_on("ray", EngineKind::ray, {});
        add_on("embree", EngineKind::embree, {});
        add_on("one_core", EngineKind::embree, 1);
    };
    const auto file = [](const char* name) { return [name] { return Scene::load(data_file(name)); }; };
    for (const int n : {1, 2, 3})
        add(fmt::format("furnace_{}", n), [n] { return Scene(scenes::furnace(n)); });
    add("room", [] { return Scene(scenes::benchmark_room(10)); });
    add("new_horizons", file("scenes/new-horizons-body.stl"));
    add("furnace_37_merged", [] { return Scene(scenes::furnace(37)); }, {.by = GroupBy::object});
    add("sponza_merged", file("scenes/sponza.glb"), {.by = GroupBy::object});
    add("sponza_by_material", file("scenes/sponza.glb"), {.by = GroupBy::material});
    // As the command view3d runs it.
    add("gunter2", file("view3d/gunter2.vs3"), {.by = GroupBy::object, .tolerance = 5e-5});
}

}  // namespace nusselt::bench
