// The curved furnace by face, from a scene to its heat balance. The ball is at 1,200 K, the tubes at 500 K,
// and all else only reradiates. `error` is the worst share by which an object's flow differs from that of
// furnace 8 with another seed and four times the rays; a finer furnace is compared with itself at another
// seed.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "scenes/generated.hpp"

#include <fmt/core.h>

namespace nusselt::bench {

namespace {

std::map<std::string, double> flows_of_objects(const HeatBalance& balance) {
    std::map<std::string, double> flows;
    for (std::size_t row = 0; row < balance.rows.size(); ++row) {
        const std::string& name = balance.rows[row].name;
        flows[name.substr(0, name.find(':'))] += balance.conditions[row].flow.value_or(0);
    }
    return flows;
}

void time_heat(benchmark::State& state, Engine& engine, int n, const FactorOptions& options) {
    const Scene scene(scenes::furnace(n));
    std::vector<Condition> conditions;
    for (const Surface& row : scene.surfaces(GroupBy::face)) {
        conditions.push_back(row.name.starts_with("ball")   ? Condition{0.8, 1200}
                             : row.name.starts_with("tube") ? Condition{0.7, 500}
                                                            : Condition{0.5, {}, 0});
    }
    const MemoryWatch memory;
    const HeatBalance balance = solve_heat(engine, scene, conditions, options);
    state.counters["peak_MiB"] = memory.peak_mebibytes();
    const std::map<std::string, double> flows = flows_of_objects(balance);
    const FactorOptions finer{
        .resolution = (n <= 8 ? 2 : 1) * balance.report.resolution, .samples = options.samples, .seed = 4711};
    double worst = 0;
    double sum = 0;
    for (const auto& [name, flow] : flows_of_objects(solve_heat(engine, scene, conditions, finer))) {
        if (flow != 0) worst = std::max(worst, std::abs(flows.at(name) / flow - 1));
        sum += flows.at(name);
    }
    state.counters["error"] = worst;
    state.counters["imbalance"] = std::abs(sum / flows.at("ball"));
    state.counters["steps"] = balance.report.iterations;
    report_run(state, balance.report);
}

}  // namespace

void register_heat_benchmarks() {
    for (const int n : {8, 37}) {
        add_benchmark(fmt::format("heat/ray/furnace_{}", n), [n](benchmark::State& state) {
            time_heat(state, warm_engine(EngineKind::ray), n, {});
        });
    }
    add_benchmark("heat/one_core/furnace_8", [](benchmark::State& state) {
        time_heat(state, warm_engine(EngineKind::embree, 1), 8, {.resolution = 32, .samples = 1});
    });
}

}  // namespace nusselt::bench
