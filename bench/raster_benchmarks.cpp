// The raster engine's paths on the benchmark room of 4,800 patches. Times in counters are microseconds for
// each view.
#include "benchmarks.hpp"
#include "drawing.hpp"
#include "workloads.hpp"

#include "backends/raster/raster_backend.hpp"
#include "backends/raster/raster_run.hpp"
#include "scene/surfaces.hpp"
#include "scenes/generated.hpp"

#include <nusselt/error.hpp>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace nusselt::bench {

namespace {

struct Path {
    const char* name;
    Transport transport;
    Reduce reduce;
};

constexpr Path baseline{"host+openmp", Transport::host, Reduce::openmp};
constexpr std::array paths{Path{"gl-sharing", Transport::gl_sharing, Reduce::opencl},
                           Path{"external-memory", Transport::external_memory, Reduce::opencl},
                           Path{"host+opencl", Transport::host, Reduce::opencl}, baseline};
constexpr std::array resolutions{64, 128, 256, 512, 1024};

struct Case {
    bool skydome;
    int resolution;
    Path path;

    [[nodiscard]] const char* kind() const { return skydome ? "skydome" : "hemicube"; }
    [[nodiscard]] std::string name(std::string_view measure) const {
        return fmt::format("{}/{}/{}/{}", kind(), resolution, path.name, measure);
    }
};

// The skydome's room has no ceiling, or nothing would see the sky.
SceneData make_room(bool skydome) {
    Mesh mesh = scenes::benchmark_room(10);
    if (skydome) {
        constexpr std::ptrdiff_t wall = 400;
        mesh.corners.erase(mesh.corners.begin() + 4 * (5 * wall), mesh.corners.begin() + 4 * (6 * wall));
        mesh.face_objects.erase(mesh.face_objects.begin() + 5 * wall, mesh.face_objects.begin() + 6 * wall);
        mesh.face_sizes.resize(mesh.face_objects.size());
    }
    return build_scene(mesh, {});
}

// One view from each patch. Where that would take long, from the middles of every so many.
FactorOptions make_options(const SceneData& room, int resolution, bool software) {
    FactorOptions options{.resolution = resolution, .samples = 1};
    const std::size_t step =
        std::max(1, resolution * resolution / (256 * 256)) * std::size_t{software ? 16U : 1U};
    if (step == 1) return options;
    const std::vector<Surface> patches = describe_surfaces(room, GroupBy::patch);
    options.sensors.emplace();
    for (std::size_t i = 0; i < patches.size(); i += step)
        options.sensors->push_back({patches[i].centroid, patches[i].normal});
    return options;
}

struct Setting {
    explicit Setting(const Case& chosen)
        : engine({{.engine = EngineKind::raster,
                   .transport = chosen.path.transport,
                   .reduce = chosen.path.reduce}}),
          room(make_room(chosen.skydome)),
          options(make_options(room, chosen.resolution, engine.path().context().is_software())),
          job(room, options, chosen.skydome ? std::optional(SkyDome{2}) : std::nullopt) {}

    raster::RasterBackend engine;
    SceneData room;
    FactorOptions options;
    Job job;
    Task task{job, engine.effort_for(job)};
};

// Each measure does the whole job once, adds to `times`, and sets "total" to what it stands for.

void render_alone(Setting& setting, StepTimes& times) {
    times["total"] += seconds_to_draw(setting.engine.renderer(), setting.task);
}

// From freshly drawn images to sparse rows, which OpenCL leaves on its device. No step overlaps another.
void reduce_alone(Setting& setting, StepTimes& times) {
    raster::ImagePath& path = setting.engine.path();
    const raster::RasterRun run(setting.engine.renderer(), setting.task);
    const gl::Scope scope(path.context());
    for (const Batch<View>& batch : all_batches(run)) {
        Stopwatch watch;
        run.draw(batch.views);
        times["render"] += watch.lap();
        path.take(batch.layout, times);
        path.collect(times);
    }
    times["total"] = times["transport"] + times["reduce"];
}

// What Engine::for_each_row does: setting up, drawing, reducing, and rows of doubles on the host.
void end_to_end(Setting& setting, StepTimes& times) {
    Report report;
    Stopwatch watch;
    setting.engine.run(
        setting.task, [](const Row& row) { benchmark::DoNotOptimize(row.factors.data()); }, report);
    times["total"] += watch.lap();
    for (const auto& [step, seconds] : report.seconds) times[step] += seconds;
}

using Measure = void (*)(Setting&, StepTimes&);

void run_case(benchmark::State& state, const Case& chosen, Measure measure) {
    // The three measures of a case follow each other, and share one engine.
    static std::unique_ptr<Setting> setting;
    static std::string setting_name;
    try {
        StepTimes times;
        if (setting_name != chosen.name("")) {
            setting_name.clear();
            setting.reset();
            setting = std::make_unique<Setting>(chosen);
            setting_name = chosen.name("");
            end_to_end(*setting, times);
            times.clear();
        }
        for ([[maybe_unused]] auto iteration : state) {
            const double before = times["total"];
            measure(*setting, times);
            state.SetIterationTime(times["total"] - before);
        }
        const auto views = static_cast<double>(setting->job.receivers().size() * state.iterations());
        for (const auto& [step, seconds] : times) state.counters[step] = 1e6 * seconds / views;
        Report report;
        setting->engine.path().describe(report);
        state.SetLabel(fmt::format("{} ({}) to {}, batches of {}", report.renderer, report.context,
                                   report.reduce == "opencl" ? report.device : "OpenMP",
                                   setting->engine.path().images().shape().layers));
    } catch (const Error& error) {
        state.SkipWithError(error.what());
    }
    if (measure == end_to_end) {
        setting.reset();
        setting_name.clear();
    }
}

std::vector<Case> all_cases() {
    std::vector<Case> cases;
    for (const bool skydome : {false, true}) {
        for (const int resolution : resolutions) {
            for (const Path& path : paths) cases.push_back({skydome, resolution, path});
        }
    }
    return cases;
}

}  // namespace

void register_raster_benchmarks() {
    constexpr std::array<std::pair<const char*, Measure>, 3> measures{
        {{"render", render_alone}, {"reduce", reduce_alone}, {"end_to_end", end_to_end}}};
    for (const Case& chosen : all_cases()) {
        for (const auto& [name, measure] : measures) {
            benchmark::RegisterBenchmark(chosen.name(name).c_str(), run_case, chosen, measure)
                ->UseManualTime()
                ->Iterations(1)
                ->Unit(benchmark::kMillisecond);
        }
    }
}

void print_raster_table(const Results& results) {
    const auto find = [&](const Case& chosen, const char* measure, const char* counter = "total") {
        const auto run = results.find(chosen.name(measure));
        return run != results.end() && run->second.contains(counter) ? run->second.at(counter) : std::nan("");
    };
    const auto cell = [](double value) {
        return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0);
    };
    std::string lines;
    for (const Case& chosen : all_cases()) {
        const double whole = find(chosen, "end_to_end");
        if (std::isnan(whole) && std::isnan(find(chosen, "reduce"))) continue;
        lines += fmt::format(
            "| {} | {} | {} | {} | {} | {} | {} | {} | {} | {} | {} |\n", chosen.kind(), chosen.resolution,
            chosen.path.name, cell(find(chosen, "render")), cell(find(chosen, "reduce", "transport")),
            cell(find(chosen, "reduce", "reduce")), cell(find(chosen, "reduce")),
            cell(find(chosen, "reduce", "download")), cell(whole), cell(whole / find(chosen, "render")),
            cell(find({chosen.skydome, chosen.resolution, baseline}, "end_to_end") / whole));
    }
    if (lines.empty()) return;
    fmt::print(
        "\nMicroseconds for each view:\n\n| View | R | Path | Render | Transport | Reduce | Both | Download "
        "| End to end "
        "| ÷ render | Speed-up |\n|---|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|\n{}",
        lines);
}

}  // namespace nusselt::bench
