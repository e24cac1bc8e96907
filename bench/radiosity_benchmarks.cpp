// From a loaded scene to converged light, with the devices' start included. `error` is against a solution
// with another seed and four times the rays, and is measured as the report's `estimate` is.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "scene/appearance.hpp"
#include "scenes/box.mtl.hpp"
#include "scenes/box.obj.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace nusselt::bench {

namespace {

void describe(benchmark::State& state, const Report& report) {
    for (const auto& [step, seconds] : report.seconds) {
        if (step != "total") state.counters[step] = seconds;
    }
    state.counters["patches_count"] = static_cast<double>(report.patches);
    state.counters["steps"] = report.iterations;
    state.counters["estimate"] = report.error_estimate.value_or(0);
    state.counters["residual"] = report.residual;
    state.SetLabel(report.engine + "; " + report.matrix);
}

double error_of(const Solution& found, const Scene& scene, RadiosityOptions options) {
    options.samples = 4;
    options.seed = 4711;
    options.matrix_budget.reset();
    const Solution known = Radiosity(scene, options).solve();
    const std::vector<Surface> patches = found.refined_scene().surfaces(GroupBy::patch);
    const auto mean_by_area = [&](const auto& value_of) {
        double sum = 0;
        double area = 0;
        for (std::size_t patch = 0; patch < patches.size(); ++patch) {
            sum += patches[patch].area * value_of(luminance(to_vec(found.patches()[patch].radiosity)),
                                                  luminance(to_vec(known.patches()[patch].radiosity)));
            area += patches[patch].area;
        }
        return sum / area;
    };
    const double mean = mean_by_area([](double /*light*/, double truth) { return truth; });
    return std::sqrt(mean_by_area(
        [&](double light, double truth) { return std::pow((light - truth) / (truth + 0.1 * mean), 2); }));
}

void converge(benchmark::State& state, const Scene& scene, const RadiosityOptions& options) {
    Stopwatch watch;
    Radiosity radiosity(scene, options);
    const Solution solution = radiosity.solve();
    report_time(state, watch.lap());
    describe(state, solution.report());
    state.counters["error"] = error_of(solution, scene, options);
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
