// A floor of 20 offices with 10,000 sensors, from files to sDA for a year, with the devices' start included.
// `sda_by_seed` is the most that another seed changes the sDA of a room, in points.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "option_names.hpp"
#include "scenes/generated.hpp"

#include <fmt/format.h>

#include <fstream>

namespace nusselt::bench {

namespace {

void write_floor(const WorkFolder& folder) {
    const Mesh mesh = scenes::office_floor(10);
    std::ofstream model(folder.path("floor.obj"));
    for (const Vec3& position : mesh.positions) model << fmt::format("v {}\n", fmt::join(position, " "));
    for (std::size_t face = 0, corner = 0; face < mesh.face_sizes.size(); ++face) {
        model << "o " << mesh.objects[mesh.face_objects[face]] << "\nf";
        for (std::uint32_t i = 0; i < mesh.face_sizes[face]; ++i) model << ' ' << mesh.corners[corner++] + 1;
        model << '\n';
    }
    std::ofstream sensors(folder.path("sensors.csv"));
    sensors << "grid,x,y,z,nx,ny,nz\n";
    for (int room = 0; room < 20; ++room) {
        for (int i = 0; i < 500; ++i) {
            const auto [along, side] = std::div(room, 2);
            const auto [row, column] = std::div(i, 20);
            sensors << fmt::format("office {},{},{},0.8,0,0,1\n", room + 1,
                                   5.2 * along + 0.25 * (column + 0.5),
                                   (side == 0 ? -1 : 1) * (1.1 + 0.28 * (row + 0.5)));
        }
    }
}

void study_floor(benchmark::State& state, const EngineOptions& engine_options) {
    const WorkFolder folder;
    write_floor(folder);
    DaylightOptions options{
        .solar = {.reflectance = {{"*", 0.5}, {"ground", 0.2}, {"floor*", 0.2}, {"ceiling*", 0.8}},
                  .glass = {{"glass", 0.65}}}};
    Stopwatch watch;
    const Scene scene = Scene::load(folder.path("floor.obj"));
    const NamedSensors sensors = read_named_sensors(folder.path("sensors.csv"));
    const Weather weather = read_weather(data_file("weather/chicago.epw"));
    Engine engine(engine_options);
    const DaylightStudy study = study_daylight(engine, scene, sensors, weather, options);
    Report report = study.report;
    report.seconds["total"] = watch.lap();
    report_run(state, report);
    state.counters.erase("directions/s");

    options.solar.seed = 4711;
    const DaylightStudy other = study_daylight(engine, scene, sensors, weather, options);
    double change = 0;
    for (std::size_t grid = 0; grid < study.grids.size(); ++grid) {
        state.counters["sda"].value += study.grids[grid].sda / 20;
        change += (study.grids[grid].sda - other.grids[grid].sda) / 20;
        state.counters["sda_by_seed"] = std::max<double>(
            state.counters["sda_by_seed"], std::abs(study.grids[grid].sda - other.grids[grid].sda));
    }
    state.counters["floor_sda_by_seed"] = std::abs(change);
}

// 400 sensors on the ground floor. `error` is the noise in a daylight factor, as a root mean square over the
// mean.
void study_sponza(benchmark::State& state, EngineKind kind) {
    NamedSensors sensors;
    for (int i = 0; i < 400; ++i) {
        const auto [along, across] = std::div(i, 10);
        sensors.sensors.push_back({{-120.0 + 6 * along, 8, -55.0 + 11 * across}, {0, 1, 0}});
    }
    Stopwatch watch;
    const Scene scene = Scene::load(data_file("scenes/sponza.glb"));
    const Weather weather = read_weather(data_file("weather/chicago.epw"));
    Engine engine({.engine = kind});
    DaylightStudy study = study_daylight(engine, scene, sensors, weather);
    study.report.seconds["total"] = watch.lap();
    report_run(state, study.report);
    state.counters.erase("directions/s");

    const DaylightStudy other = study_daylight(engine, scene, sensors, {}, {.solar = {.seed = 4711}});
    double squares = 0;
    for (std::size_t i = 0; i < study.metrics.size(); ++i)
        squares += std::pow(study.metrics[i].daylight_factor - other.metrics[i].daylight_factor, 2) / 400;
    state.counters["error"] = std::sqrt(squares / 2) / study.grids.at(0).mean.daylight_factor;
}

}  // namespace

void register_daylight_benchmarks() {
    add_benchmark("daylight/ray/floor",
                  [](benchmark::State& state) { study_floor(state, {.engine = EngineKind::ray}); });
    add_benchmark("daylight/one_core/floor", [](benchmark::State& state) {
        study_floor(state, {.engine = EngineKind::embree, .threads = 1});
    });
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree})
        add_benchmark(fmt::format("daylight/{}/sponza", name_of(kind)),
                      [kind](benchmark::State& state) { study_sponza(state, kind); });
}

}  // namespace nusselt::bench
