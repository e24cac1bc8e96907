// The raster engine's paths on the benchmark room of 4,800 patches, and its rasterisers side by side. Times
// in counters are microseconds for each view.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "backends/raster/raster_backend.hpp"
#include "backends/raster/raster_run.hpp"
#include "base/access.hpp"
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

std::vector<Batch<View>> all_batches(const raster::RasterRun& run) {
    std::vector<Batch<View>> batches;
    Batcher<View> batcher = run.batcher();
    for (Batch<View> batch = batcher.next(run.limits()); !batch.views.empty();
         batch = batcher.next(run.limits()))
        batches.push_back(std::move(batch));
    return batches;
}

// Batch after batch, with no wait between them.
double seconds_to_draw(raster::Renderer& renderer, const Task& task) {
    const raster::RasterRun run(renderer, task);
    const std::vector<Batch<View>> batches = all_batches(run);
    const gl::Scope scope(renderer.path().context());
    run.draw(batches[0].views);
    glFinish();
    Stopwatch watch;
    for (const Batch<View>& batch : batches) run.draw(batch.views);
    glFinish();
    return watch.lap();
}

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

// OpenGL's own pipeline on a spread of the 49,152 patches, end to end.
void compare_culling(benchmark::State& state) {
    raster::RasterBackend engine({{.engine = EngineKind::raster}});
    const gl::Scope scope(engine.path().context());
    const auto culled = gl::link_pipeline_shaders(engine.path().context(), engine.path().encoding());
    const auto plain =
        gl::link_pipeline_shaders(engine.path().context(), engine.path().encoding(), gl::Culling::off);
    const SceneData room = build_scene(scenes::benchmark_room(32), {});
    const FactorOptions options{.rows = {.step = engine.path().context().is_software() ? 1021U : 61U},
                                .resolution = 256,
                                .samples = 1};
    const Job job(room, options);
    const Task task{job, engine.effort_for(job)};
    const auto time_with = [&](const gl::Shaders& shaders) {
        Report report;
        raster::Renderer renderer(engine.path(), shaders);
        raster::RasterRun run(renderer, task);
        Stopwatch watch;
        run.run([](const Row& row) { benchmark::DoNotOptimize(row.factors.data()); }, report);
        return 1e6 * watch.lap() / static_cast<double>(job.row_count());
    };
    time_with(*culled);
    time_with(*plain);
    state.counters["culled"] = time_with(*culled);
    state.counters["unculled"] = time_with(*plain);
    state.SetLabel(engine.path().context().renderer());
    report_time(state, 1e-6 * state.counters["culled"] * static_cast<double>(job.row_count()));
}

using LinkShaders = std::unique_ptr<gl::Shaders> (*)(const gl::Context&, IdEncoding);

struct Contender {
    const char* name;
    LinkShaders link;
};

constexpr std::array contenders{
    Contender{"pipeline", [](const gl::Context& context,
                             IdEncoding ids) { return gl::link_pipeline_shaders(context, ids); }},
    Contender{"compute", [](const gl::Context& context,
                            IdEncoding ids) { return gl::link_compute_shaders(context, ids); }},
    Contender{"compute_32", [](const gl::Context& context, IdEncoding ids) {
                  return gl::link_compute_shaders(context, ids, gl::Atomics::of_32_bits);
              }}};

// About so many of the rows, evenly spread.
RowRange spread(std::size_t rows, std::size_t wanted) {
    return {.step = rows / wanted | 1U};
}

// Views from a spread of the faces: drawing alone, then all the way to rows by face once that is set up.
void time_rasteriser(benchmark::State& state, raster::Renderer& renderer, const SceneData& scene,
                     int resolution) {
    const std::size_t faces = scene.source.face_sizes.size();
    const std::size_t wanted = renderer.path().context().is_software() ? 8 : 2000;
    const FactorOptions options{.rows = spread(faces, wanted),
                                .resolution = resolution,
                                .samples = std::clamp(static_cast<int>(wanted / faces), 1, 8)};
    const Job job(scene, options);
    const Task task{job, job.ray_effort()};
    const auto per_view = [&](double seconds) {
        return 1e6 * seconds / static_cast<double>(task.view_count());
    };
    state.counters["draw"] = per_view(seconds_to_draw(renderer, task));

    const auto run_once = [&] {
        Report report;
        raster::RasterRun run(renderer, task);
        Stopwatch watch;
        run.run([](const Row& row) { benchmark::DoNotOptimize(row.factors.data()); }, report);
        report.seconds["end_to_end"] = watch.lap();
        return report.seconds;
    };
    run_once();
    const StepTimes times = run_once();
    for (const auto& [step, seconds] : times) {
        if (seconds > 0.1 * times.at("end_to_end")) state.counters[step] = per_view(seconds);
    }
    report_time(state, times.at("end_to_end"));
}

// Factors to objects or materials from the centroids of some faces, by 3 million rays from each.
struct PointReference {
    PointReference(const Scene& scene, bool is_software) {
        const SceneData& data = *detail::Access::data_of(scene);
        if (data.materials.names.size() > data.objects.names.size()) options.by = GroupBy::material;
        const std::vector<Surface> faces = describe_surfaces(data, GroupBy::face);
        for (std::size_t i = 0; i < faces.size(); i += spread(faces.size(), is_software ? 4 : 200).step) {
            if (faces[i].area > 0) options.sensors->push_back({faces[i].centroid, faces[i].normal});
        }
        factors =
            warm_engine(is_software ? EngineKind::embree : EngineKind::ray).form_factors(scene, options);
    }

    FactorOptions options{
        .by = GroupBy::object, .sensors = std::vector<Sensor>{}, .resolution = 256, .samples = 16};
    FormFactors factors;
};

// Of one view from each of the reference's points.
void measure_error(benchmark::State& state, raster::Renderer& renderer, const SceneData& scene,
                   int resolution, const PointReference& reference) {
    FactorOptions options = reference.options;
    options.resolution = resolution;
    options.samples = 1;
    const Job job(scene, options);
    const Task task{job, job.ray_effort()};
    const FormFactors& known = reference.factors;
    std::vector<double> errors;
    const auto compare = [&](const Row& row) {
        const std::size_t first = errors.size();
        for (std::size_t column = 0; column < known.matrix.column_count; ++column)
            errors.push_back(-known.matrix.at(row.index, column));
        for (std::size_t i = 0; i < row.columns.size(); ++i) errors[first + row.columns[i]] += row.factors[i];
        errors.push_back(row.escaped - known.escaped[row.index]);
        errors.push_back(row.backface - known.backface[row.index]);
    };
    Report report;
    raster::RasterRun(renderer, task).run(compare, report);
    double squares = 0;
    double worst = 0;
    for (const double error : errors) {
        squares += error * error;
        worst = std::max(worst, std::abs(error));
    }
    state.counters["rms_error"] = std::sqrt(squares / static_cast<double>(errors.size()));
    state.counters["max_error"] = worst;
}

// The latest is kept.
const Scene& real_scene(const std::string& file) {
    static std::map<std::string, Scene> latest;
    if (!latest.contains(file)) latest = {{file, Scene::load(data_file(file))}};
    return latest.at(file);
}

// A cube of 24,576 warped quads, blown up into a sphere.
const Scene& inside_of_sphere() {
    static const Scene sphere = [] {
        Mesh mesh;
        scenes::add_box(mesh, "part", {-1, -1, -1}, {2, 2, 2}, scenes::Facing::inward, 64);
        for (Vec3& point : mesh.positions) point = to_array(glm::normalize(to_vec(point)));
        return Scene(mesh);
    }();
    return sphere;
}

// Never destroyed: at exit, a driver may have gone before it.
raster::ImagePath& shared_path() {
    static const auto& backend = *new raster::RasterBackend({{.engine = EngineKind::raster}});
    return backend.path();
}

void add_comparison(const std::string& name, int resolution, const std::function<const Scene&()>& get_scene) {
    const auto reference = std::make_shared<std::optional<PointReference>>();
    for (const Contender& contender : contenders) {
        const auto compare = [=](benchmark::State& state) {
            const Scene& scene = get_scene();
            const SceneData& data = *detail::Access::data_of(scene);
            raster::ImagePath& path = shared_path();
            if (!*reference) reference->emplace(scene, path.context().is_software());
            const gl::Scope scope(path.context());
            const auto shaders = contender.link(path.context(), path.encoding());
            raster::Renderer renderer(path, *shaders);
            measure_error(state, renderer, data, resolution, **reference);
            time_rasteriser(state, renderer, data, resolution);
            state.SetLabel(path.context().renderer());
        };
        add_benchmark(fmt::format("rasteriser/{}/{}/{}", name, resolution, contender.name), compare);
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
    add_benchmark("culling", compare_culling);
    for (const auto& [n, resolution] : {std::pair(1, 32), {1, 256}, {1, 1024}, {10, 256}, {32, 256}})
        add_comparison(fmt::format("room/{}", 48 * n * n), resolution,
                       [size = n]() -> const Scene& { return room(size); });
    for (const auto& [name, file] : {std::pair("sponza", "sponza.glb"),
                                     {"hotel", "hotel-room.glb"},
                                     {"gear", "cycloidal.ply"},
                                     {"probe", "new-horizons-body.stl"}})
        add_comparison(name, 128,
                       [path = std::string("scenes/") + file]() -> const Scene& { return real_scene(path); });
    add_comparison("sphere", 128, inside_of_sphere);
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
