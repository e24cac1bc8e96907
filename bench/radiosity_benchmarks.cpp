// From a loaded scene to converged light, with the devices' start included.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "scenes/box.mtl.hpp"
#include "scenes/box.obj.hpp"

#include <algorithm>
#include <fstream>

namespace nusselt::bench {

namespace {

void describe(benchmark::State& state, const Report& report) {
    for (const auto& [step, seconds] : report.seconds) {
        if (step != "total") state.counters[step] = seconds;
    }
    state.counters["patches_count"] = static_cast<double>(report.patches);
    state.counters["steps"] = report.iterations;
    state.counters["residual"] = report.residual;
    state.SetLabel(report.engine + "; " + report.matrix);
}

void converge(benchmark::State& state, const Scene& scene, const RadiosityOptions& options) {
    Stopwatch watch;
    Radiosity radiosity(scene, options);
    const Solution solution = radiosity.solve();
    report_time(state, watch.lap());
    describe(state, solution.report());
}

Scene box(double max_edge) {
    const WorkFolder folder;
    std::ofstream(folder.path("box.obj")) << kernels::box_obj;
    std::ofstream(folder.path("box.mtl")) << kernels::box_mtl;
    return Scene::load(folder.path("box.obj"), {.max_edge = max_edge});
}

// Each time, a wall and the lamp change colour and a light moves. The median counts.
void relight(benchmark::State& state) {
    Radiosity radiosity(box(0.052), {.refinement = 1});
    Lighting& lighting = radiosity.lighting();
    lighting.lights.push_back({.position = {1, 0.3, 1}});
    Report report = radiosity.solve().report();
    std::vector<double> seconds;
    for (int round = 1; round <= 21; ++round) {
        lighting.lights[0].position[0] = 0.09 * round;
        lighting.materials[2].reflectance[1] = 0.04 * round;
        lighting.materials.back().emission[2] = round;
        Stopwatch watch;
        report = radiosity.solve().report();
        seconds.push_back(watch.lap());
    }
    std::sort(seconds.begin(), seconds.end());
    report_time(state, seconds[seconds.size() / 2]);
    describe(state, report);
    state.counters["slowest"] = seconds.back();
}

}  // namespace

void register_radiosity_benchmarks() {
    add_benchmark("radiosity/box", [](benchmark::State& state) { converge(state, box(0.022), {}); });
    add_benchmark("radiosity/box_without_matrix",
                  [](benchmark::State& state) { converge(state, box(0.022), {.matrix_budget = 0}); });
    add_benchmark("radiosity/sponza", [](benchmark::State& state) {
        const Scene scene = Scene::load(data_file("scenes/sponza.glb"));
        Lighting lighting = lighting_of(scene);
        add_daylight(lighting, scene, {110, 68});
        converge(state, scene, {.lighting = lighting});
    });
    add_benchmark("radiosity/relight", relight);
}

}  // namespace nusselt::bench
