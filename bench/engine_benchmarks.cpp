// Whole jobs. Times run from a prepared scene and a started engine, and so include the BVH, unless noted.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "backends/beams/beam_plan.hpp"
#include "backends/embree/packet.hpp"
#include "base/stopwatch.hpp"
#include "device/embree/scene.hpp"
#include "job/task.hpp"
#include "option_names.hpp"
#include "scenes/generated.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <spawn.h>
#include <sys/wait.h>

#include <fstream>

namespace nusselt::bench {

namespace {

namespace fs = std::filesystem;

FactorOptions merged(int resolution) {
    return {.by = GroupBy::object, .resolution = resolution, .samples = 1};
}

void run_merged(benchmark::State& state, Engine& engine, int n, int resolution) {
    const MemoryWatch memory;
    Stopwatch watch;
    const Scene scene(scenes::benchmark_room(n));
    state.counters["scene"] = watch.lap();
    const FormFactors result = engine.form_factors(scene, merged(resolution));
    state.counters["peak_MiB"] = memory.peak_mebibytes();
    state.counters["added_MiB"] = memory.rise_mebibytes();
    state.counters["escaped"] = *std::max_element(result.escaped.begin(), result.escaped.end());
    report_run(state, result.report);
}

void run_sponza(benchmark::State& state, EngineKind kind) {
    Stopwatch watch;
    const Scene sponza = Scene::load(data_file("scenes/sponza.glb"));
    state.counters["scene"] = watch.lap();
    double entries = 0;
    const auto count = [&](const Row& row) { entries += static_cast<double>(row.factors.size()); };
    report_run(state, warm_engine(kind).for_each_row(sponza, count, {.resolution = 32, .samples = 1}));
    state.counters["entries"] = entries;
}

// Only the calls into Embree are timed: not the BVH, nor making the rays, nor counting their hits.
template <typename Packet>
double bare_embree_seconds(const Mesh& mesh, const FactorOptions& options) {
    const SceneData scene = build_scene(mesh, {});
    const Job job(scene, options);
    const FloatFrame frame(scene.geometry);
    const embree::Device device;
    const embree::TracedScene bvh(device, job.geometry().mesh, frame, true);
    const Task task{job, job.ray_effort()};
    const std::vector<rays::Beam> beams = rays::BeamPlan(task, 0, job.row_count()).make_beams(0, 32768);
    double seconds = 0;
#pragma omp parallel reduction(+ : seconds)
    {
        std::vector<Packet> packets(256 / Packet::size);  // Few enough to stay in the nearest cache.
#pragma omp for schedule(dynamic)
        for (const rays::Beam& beam : beams) {
            for (std::uint32_t first = beam.first_ray; first < beam.end_ray;) {
                const auto some = std::span(packets).first(
                    std::min<std::size_t>(packets.size(), (beam.end_ray - first) / Packet::size));
                for (Packet& packet : some) packet.aim(beam, std::exchange(first, first + Packet::size));
                Stopwatch watch;
                for (Packet& packet : some) packet.intersect(bvh.handle.get(), beam);
                seconds += watch.lap();
            }
        }
    }
    return seconds / omp_get_max_threads();
}

void compare_with_bare_embree(benchmark::State& state, GroupBy by) {
    const FactorOptions options{.by = by, .resolution = 128, .samples = 1};
    const auto time_bare = embree::Device().has_packets_of_16() ? bare_embree_seconds<embree::Packet<16>>
                                                                : bare_embree_seconds<embree::Packet<8>>;
    const double bare = time_bare(scenes::benchmark_room(10), options);
    const Report report = warm_engine(EngineKind::embree)
                              .for_each_row(
                                  room(10), [](const Row&) {}, options);
    state.counters["share_of_bare_rate"] = bare / report.seconds.at("total");
    report_run(state, report);
}

void write_obj(const Mesh& mesh, const fs::path& file) {
    std::ofstream out(file);
    for (const Vec3& p : mesh.positions) out << fmt::format("v {} {} {}\n", p[0], p[1], p[2]);
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        const std::uint32_t* c = &mesh.corners[4 * face];
        out << fmt::format("o {}\nf {} {} {} {}\n", mesh.objects[mesh.face_objects[face]], c[0] + 1, c[1] + 1,
                           c[2] + 1, c[3] + 1);
    }
}

// The wall time of `nusselt factors`, which lies beside this program, or infinity if it fails or passes the
// limit.
double time_command(std::vector<std::string> words, double limit = 600) {
    words.insert(words.begin(), {"timeout", fmt::format("{:.2f}", limit),
                                 fs::read_symlink("/proc/self/exe").replace_filename("nusselt"), "factors"});
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t quiet{};
    posix_spawn_file_actions_init(&quiet);
    for (const int stream : {1, 2}) posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", 1, 0);
    Stopwatch watch;
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, pointers[0], &quiet, nullptr, pointers.data(), environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&quiet);
    return status == 0 ? watch.lap() : INFINITY;
}

double median_time(const std::vector<std::string>& words) {
    std::array times{time_command(words), time_command(words), time_command(words)};
    std::sort(times.begin(), times.end());
    return times[1];
}

struct RoomFile : WorkFolder {
    explicit RoomFile(int n) { write_obj(scenes::benchmark_room(n), path("room.obj")); }
};

// Whole processes, start-up and all. An engine that takes half as long again as `auto` is cut short.
void compare_auto(benchmark::State& state, const std::vector<std::string>& words) {
    const double automatic = median_time(words);
    double best = INFINITY;
    for (const EngineKind kind : {EngineKind::raster, EngineKind::ray, EngineKind::embree}) {
        std::vector<std::string> named = words;
        named.insert(named.end(), {"--engine", std::string(name_of(kind))});
        const double first = time_command(named, 1.5 * automatic + 0.2);
        if (std::isinf(first)) continue;
        const double seconds = first < 1.2 * automatic ? median_time(named) : first;
        state.counters[std::string(name_of(kind))] = seconds;
        best = std::min(best, seconds);
    }
    state.counters["auto_over_best"] = automatic / best;
    report_time(state, automatic);
}

}  // namespace

void register_engine_benchmarks() {
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree, EngineKind::raster}) {
        const auto add_merged = [kind](int n, int resolution) {
            add_benchmark(
                fmt::format("merged/{}/{}/{}", name_of(kind), 48 * n * n, resolution),
                [=](benchmark::State& state) { run_merged(state, warm_engine(kind), n, resolution); });
        };
        add_merged(32, 256);
        if (kind == EngineKind::raster) continue;
        for (const int n : {14, 46, 145}) add_merged(n, kind == EngineKind::ray ? 64 : 8);
        add_benchmark(fmt::format("sponza/{}", name_of(kind)),
                      [kind](benchmark::State& state) { run_sponza(state, kind); });
    }
    add_benchmark("merged/fallback/49152/256", [](benchmark::State& state) {
        Engine fallback({.transport = Transport::host, .reduce = Reduce::openmp});
        run_merged(state, fallback, 32, 256);
    });
    add_benchmark("bare_embree/by_face",
                  [](benchmark::State& state) { compare_with_bare_embree(state, GroupBy::face); });
    add_benchmark("bare_embree/by_object",
                  [](benchmark::State& state) { compare_with_bare_embree(state, GroupBy::object); });

    // The defaults, whose error is that of error/ray/32.
    add_benchmark("process/npz", [](benchmark::State& state) {
        const RoomFile file(10);
        report_time(state, median_time({file.path("room.obj"), "-o", file.path("room.npz")}));
    });
    for (const auto& [n, resolution] : {std::pair{1, 8}, {10, 16}, {10, 64}, {32, 64}}) {
        add_benchmark(fmt::format("auto/{}/{}", 48 * n * n, resolution), [n = n, resolution = resolution](
                                                                             benchmark::State& state) {
            const RoomFile file(n);
            compare_auto(state, {file.path("room.obj"), "--resolution", std::to_string(resolution),
                                 "--samples", "4", "--by", "object"});
        });
    }
    add_benchmark("auto/sponza", [](benchmark::State& state) {
        compare_auto(state, {data_file("scenes/sponza.glb"), "--by", "material", "--resolution", "32"});
    });
}

}  // namespace nusselt::bench
