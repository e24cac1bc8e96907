// Preparing a scene. Times run from a mesh in memory.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "scenes/generated.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <ctime>

namespace nusselt::bench {

namespace {

constexpr std::size_t preparations = 5;

Mesh mesh_of(const std::string& file) {
    return read_mesh(data_file(file));
}

double patch_count(const Scene& scene) {
    return static_cast<double>(scene.surface_count(GroupBy::patch));
}

// The time is the median. The first run also pays for memory that is new to the process.
void run_preparation(benchmark::State& state, const Mesh& mesh, const SceneOptions& options = {}) {
    std::array<double, preparations> times{};
    for (double& seconds : times) {
        Stopwatch watch;
        const Scene scene(mesh, options);
        seconds = watch.lap();
        state.counters["patches"] = patch_count(scene);
    }
    state.counters["first"] = times[0];
    state.counters["threads"] = omp_get_max_threads();
    std::sort(times.begin(), times.end());
    report_time(state, times[preparations / 2]);
}

double least_cpu_seconds(const Mesh& mesh) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t run = 0; run < preparations; ++run) {
        timespec start{};
        timespec end{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        const Scene scene(mesh);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        least = std::min(least, static_cast<double>(end.tv_sec - start.tv_sec) +
                                    1e-9 * static_cast<double>(end.tv_nsec - start.tv_nsec));
    }
    return least;
}

// The time is that of ten times the parts.
void run_growth(benchmark::State& state, Mesh (*shape)(int), int parts) {
    const ThreadLimit one_core(1);
    const double few = least_cpu_seconds(shape(parts));
    const double many = least_cpu_seconds(shape(10 * parts));
    state.counters["ratio"] = many / few;
    report_time(state, many);
}

void run_cut(benchmark::State& state, const Mesh& mesh, double length) {
    state.counters["max_edge_patches"] = patch_count(Scene(mesh, {.max_edge = length}));
    run_preparation(state, mesh, {.patch_size = length});
}

}  // namespace

void register_scene_benchmarks() {
    using benchmark::State;
    add_benchmark("prepare/sponza",
                  [](State& state) { run_preparation(state, mesh_of("scenes/sponza.glb")); });
    add_benchmark("prepare/million/room",
                  [](State& state) { run_preparation(state, scenes::benchmark_room(145)); });
    add_benchmark("prepare/million/district",
                  [](State& state) { run_preparation(state, scenes::district(36)); });
    add_benchmark("prepare/million/cut", [](State& state) {
        run_preparation(state, scenes::benchmark_room(1), {.patch_size = 0.0087});
    });
    add_benchmark("prepare/patch_size/disc", [](State& state) { run_cut(state, scenes::disc(128), 0.05); });
    add_benchmark("prepare/patch_size/delft",
                  [](State& state) { run_cut(state, mesh_of("scenes/delft.city.json"), 1); });
    for (const auto& [name, shape] : {std::pair{"fan", &scenes::fan},
                                      {"strips", &scenes::strips},
                                      {"rugs", &scenes::rugs},
                                      {"comb", &scenes::comb},
                                      {"disc", &scenes::disc},
                                      {"shelves", &scenes::shelves}}) {
        for (const int parts : {1000, 10'000}) {
            add_benchmark(fmt::format("prepare/growth/{}/{}", name, parts),
                          [make = shape, parts](State& state) { run_growth(state, make, parts); });
        }
    }
}

}  // namespace nusselt::bench
