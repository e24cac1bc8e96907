// The rasterisers side by side. Times in counters are microseconds for each view.
#include "benchmarks.hpp"
#include "drawing.hpp"
#include "workloads.hpp"

#include "backends/raster/raster_backend.hpp"
#include "backends/raster/raster_run.hpp"
#include "base/access.hpp"
#include "scene/surfaces.hpp"
#include "scenes/generated.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace nusselt::bench {

namespace {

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

}  // namespace

void register_rasteriser_benchmarks() {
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

}  // namespace nusselt::bench
