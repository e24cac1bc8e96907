// A year of sun and sky on generated districts, with the weather of NUSSELT_DATA.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "option_names.hpp"
#include "scenes/generated.hpp"

#include <fmt/core.h>

namespace nusselt::bench {

namespace {

// From a mesh in memory to the sums of each face, with the devices' start included.
// `error` is the root mean square, by area, of what another seed changes in a face's total, over the mean
// total and the square root of two.
void year(benchmark::State& state, const Mesh& mesh, const SceneOptions& cutting, EngineKind kind,
          bool reflections) {
    const MemoryWatch memory;
    Stopwatch watch;
    const Weather weather = read_epw(data_file("weather/chicago.epw"));
    const Scene scene(mesh, cutting);
    const double to_prepare = watch.lap();
    Engine engine({.engine = kind});
    SolarOptions options{.by = GroupBy::patch, .dome = {2}, .reflections = reflections};
    const SolarExposure exposure = solar_exposure(engine, scene, weather, options);
    const double seconds = to_prepare + watch.lap();
    state.counters["MiB"] = memory.peak_mebibytes();

    Report report = exposure.report;
    report.seconds["prepare"] = to_prepare;
    report.seconds["total"] = seconds;
    report_run(state, report);
    double energy = 0;
    double area = 0;
    for (std::size_t row = 0; row < exposure.rows.size(); ++row) {
        energy += exposure.rows[row].area * exposure.sums[row].total();
        area += exposure.rows[row].area;
    }
    state.counters["faces"] = static_cast<double>(exposure.rows.size());
    state.counters.erase("directions/s");
    state.counters["directions"] = static_cast<double>(report.views);
    state.counters["mean_kwh_m2"] = energy / area;
    state.SetLabel(path_name(report));
    if (!reflections) return;
    options.seed = 4711;
    const SolarExposure other = solar_exposure(engine, scene, weather, options);
    double squares = 0;
    for (std::size_t row = 0; row < exposure.rows.size(); ++row)
        squares +=
            exposure.rows[row].area * std::pow(exposure.sums[row].total() - other.sums[row].total(), 2);
    state.counters["error"] = std::sqrt(squares / area / 2) / (energy / area);
}

// As rcontrib works: a hemisphere of rays from each receiver, summed by patch. The BVH's build counts.
void coefficients(benchmark::State& state) {
    const Scene scene(scenes::district(8));
    Engine& engine = warm_engine(EngineKind::embree, 1);
    const Report report =
        engine.sky_factors(scene, {.rows = {.step = 5}, .dome = SkyDome{2}, .resolution = 58, .samples = 1})
            .report;
    report_run(state, report);

    state.counters["triangles"] = 2.0 * static_cast<double>(scene.surface_count());
}

// The same from fixed directions, as with weather. Only the rays in front of a face count.
void coefficients_by_direction(benchmark::State& state) {
    const Scene scene(scenes::district(8));
    const SolarOptions options{
        .rows = {.step = 5}, .dome = {2}, .detail = SolarDetail::sky_factors, .samples = 1};
    const Report report = for_each_solar_row(
        warm_engine(EngineKind::embree, 1), scene, {}, [](const SolarRow& /*row*/) {}, options);
    report_run(state, report);
    const double sky_directions = 3.0 * report.resolution * report.resolution;
    double rays = 0;
    for (const Surface& row : describe_rows(scene, {.rows = options.rows}))
        rays += sky_directions * ((1 + row.normal[2]) / 2 + (1 - row.normal[2]) / 8);
    state.counters["directions/s"] = rays / report.seconds.at("total");
}

}  // namespace

void register_solar_benchmarks() {
    for (const auto& [name, blocks] : {std::pair("50k", 8), {"million", 36}}) {
        for (const EngineKind kind : {EngineKind::automatic, EngineKind::raster, EngineKind::embree}) {
            add_benchmark(fmt::format("solar/{}/{}", name, name_of(kind)),
                          [kind, size = blocks](benchmark::State& state) {
                              year(state, scenes::district(size), {}, kind, false);
                          });
        }
        add_benchmark(fmt::format("solar/{}/reflections", name), [size = blocks](benchmark::State& state) {
            year(state, scenes::district(size), {}, EngineKind::automatic, true);
        });
    }
    add_benchmark("solar/delft/reflections", [](benchmark::State& state) {
        year(state, read_mesh(data_file("scenes/delft.city.json")), {.patch_size = 1}, EngineKind::automatic,
             true);
    });
    add_benchmark("solar/one_core/coefficients", coefficients);
    add_benchmark("solar/one_core/by_direction", coefficients_by_direction);
}

}  // namespace nusselt::bench
