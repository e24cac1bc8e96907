// A scene that stays on its device. Each face sends 3,072 rays unless noted. Times are medians, and `error`
// is the worst entry against a run with many more rays and another seed.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/stopwatch.hpp"
#include "option_names.hpp"
#include "scenes/generated.hpp"

#include <fmt/core.h>

#include <cmath>

namespace nusselt::bench {

namespace {

const FactorOptions usual_rays{.resolution = 32, .samples = 1};

Mesh as_triangles(const Mesh& quads) {
    Mesh mesh{.positions = quads.positions, .objects = quads.objects};
    for (std::size_t face = 0; face < quads.face_sizes.size(); ++face) {
        for (const int corner : {0, 1, 2, 0, 2, 3}) mesh.corners.push_back(quads.corners[4 * face + corner]);
        mesh.face_objects.insert(mesh.face_objects.end(), 2, quads.face_objects[face]);
    }
    return mesh;
}

Mesh mesh_named(const std::string& name) {
    if (name == "room") return as_triangles(scenes::benchmark_room(50));
    if (name == "million") return scenes::benchmark_room(145);
    return read_mesh(data_file("scenes/" + name + (name == "cycloidal" ? ".ply" : ".glb")));
}

const Scene& scene_named(const std::string& name) {
    static std::map<std::string, Scene> made;
    if (!made.contains(name)) made.emplace(name, Scene(mesh_named(name)));
    return made.at(name);
}

// `work` gets the number of the round. One more comes first, and is not timed.
template <typename Work>
double median_seconds(std::size_t rounds, const Work& work) {
    std::vector<double> seconds(rounds + 1);
    for (std::size_t round = 0; round <= rounds; ++round) timed(seconds[round], [&] { work(round); });
    std::sort(seconds.begin() + 1, seconds.end());
    return seconds[1 + rounds / 2];
}

// Spread over the whole scene.
std::vector<std::size_t> scattered_rows(std::size_t row_count, std::size_t count, std::size_t round = 0) {
    std::vector<std::size_t> rows;
    for (std::size_t i = round * count; i < (round + 1) * count; ++i)
        rows.push_back((i + 1) * 2654435761U % row_count);
    return rows;
}

double worst_entry(const SparseMatrix& found, const SparseMatrix& known) {
    double worst = 0;
    for (std::size_t row = 0; row < known.row_count(); ++row) {
        for (const SparseMatrix* either : {&found, &known}) {
            for (std::size_t i = either->row_starts[row]; i < either->row_starts[row + 1]; ++i)
                worst = std::max(
                    worst, std::abs(found.at(row, either->columns[i]) - known.at(row, either->columns[i])));
        }
    }
    return worst;
}

FactorOptions as_reference(FactorOptions options, int resolution) {
    options.resolution = resolution;
    options.seed = 12345;
    return options;
}

// Of 64 rows, against Embree with 64 times the rays.
double error_of_rows(PreparedScene& prepared) {
    const Scene scene = prepared.scene();
    FactorOptions options = usual_rays;
    options.row_list = scattered_rows(scene.surface_count(), 64);
    return worst_entry(
        prepared.form_factors(options).matrix,
        warm_engine(EngineKind::embree).form_factors(scene, as_reference(options, 256)).matrix);
}

// The steps are those of the last round.
void describe_run(benchmark::State& state, Report report, double seconds) {
    report.seconds["total"] = seconds;
    report_run(state, report);
}

void time_rows(benchmark::State& state, EngineKind kind, const Scene& scene, std::size_t count) {
    PreparedScene prepared = warm_engine(kind).prepare(scene, usual_rays);
    const std::size_t row_count = scene.surface_count();
    const auto ignore = [](const Row& /*row*/) {};
    const std::size_t rounds = 4096 / (count + 3);
    FactorOptions options = usual_rays;
    Report report;
    Stopwatch all_rounds;
    const double seconds = median_seconds(rounds, [&](std::size_t round) {
        if (round == 1) all_rounds.lap();
        options.row_list = scattered_rows(row_count, count, round);
        report = prepared.for_each_row(ignore, options);
    });
    const double one_by_one = all_rounds.lap();
    options.row_list = scattered_rows(row_count, count * rounds);
    const double bulk =
        median_seconds(1, [&](std::size_t /*round*/) { prepared.for_each_row(ignore, options); });
    state.counters["over_bulk"] = one_by_one / bulk;
    state.counters["error"] = error_of_rows(prepared);
    describe_run(state, report, seconds);
}

void time_merged(benchmark::State& state, EngineKind kind, const Scene& scene) {
    FactorOptions options = usual_rays;
    options.by = GroupBy::object;
    PreparedScene prepared = warm_engine(kind).prepare(scene, options);
    Report report;
    const double seconds =
        median_seconds(3, [&](std::size_t /*round*/) { report = prepared.form_factors(options).report; });
    options.rows.step = scene.surface_count(GroupBy::object) / 8 + 1;
    state.counters["error"] = worst_entry(prepared.form_factors(options).matrix,
                                          prepared.form_factors(as_reference(options, 128)).matrix);
    describe_run(state, report, seconds);
}

void time_by_face(benchmark::State& state, EngineKind kind, const Scene& scene) {
    PreparedScene prepared = warm_engine(kind).prepare(scene, usual_rays);
    Report report;
    double entries = 0;
    const double seconds = median_seconds(3, [&](std::size_t /*round*/) {
        entries = 0;
        report = prepared.for_each_row(
            [&](const Row& row) { entries += static_cast<double>(row.factors.size()); }, usual_rays);
    });
    state.counters["entries"] = entries;
    state.counters["error"] = error_of_rows(prepared);
    describe_run(state, report, seconds);
}

// With 192 rays, and x from 0 to 1 across the scene along each axis.
void time_product(benchmark::State& state, EngineKind kind, const Scene& scene, Rays rays) {
    const FactorOptions options{.resolution = 8, .samples = 1};
    PreparedScene prepared = warm_engine(kind).prepare(scene, options);
    std::vector<double> x;
    for (const Surface& surface : scene.surfaces())
        x.insert(x.end(), surface.centroid.begin(), surface.centroid.end());
    const auto [low, high] = std::ranges::minmax(x);
    for (double& value : x) value = (value - low) / (high - low);
    Product product;
    const double seconds =
        median_seconds(7, [&](std::size_t /*round*/) { product = prepared.apply(x, 3, options, rays); });
    FactorOptions reference = as_reference(options, 128);
    reference.row_list = scattered_rows(x.size() / 3, 64);
    const std::vector<double> known = warm_engine(EngineKind::embree).apply(scene, x, 3, reference).y;
    double worst = 0;
    for (std::size_t i = 0; i < known.size(); ++i)
        worst = std::max(worst, std::abs(product.y[3 * (*reference.row_list)[i / 3] + i % 3] - known[i]));
    state.counters["error"] = worst;
    describe_run(state, product.report, seconds);
}

void time_preparing(benchmark::State& state, EngineKind kind, const Mesh& mesh) {
    Engine& engine = warm_engine(kind);
    std::vector<std::pair<double, double>> laps;
    for (int round = 0; round < 3; ++round) {
        Stopwatch watch;
        const Scene scene(mesh);
        const double on_host = watch.lap();
        const PreparedScene prepared = engine.prepare(scene, usual_rays);
        laps.emplace_back(on_host + watch.lap(), on_host);
    }
    std::sort(laps.begin(), laps.end());
    state.counters["scene"] = laps[1].second;
    report_time(state, laps[1].first);
}

// From setting the transform until the next row is back. The first move makes the object a body.
void time_moving(benchmark::State& state, EngineKind kind, const std::string& name, double size_rank) {
    const Scene& scene = scene_named(name);
    const std::string object = object_by_size(mesh_named(name), size_rank);
    PreparedScene prepared = warm_engine(kind).prepare(scene, usual_rays);
    const std::size_t row_count = scene.surface_count();
    FactorOptions options = usual_rays;
    Report report;
    const auto move = [&](std::size_t round) {
        const double way = 0.003 * static_cast<double>(round + 1);
        prepared.set_transform(object, {std::cos(way), 0, std::sin(way), way, 0, 1, 0, way / 2,
                                        -std::sin(way), 0, std::cos(way), way, 0, 0, 0, 1});
        options.row_list = scattered_rows(row_count, 1, round);
        report = prepared.for_each_row([](const Row& /*row*/) {}, options);
    };
    timed(state.counters["first_move"].value, [&] { move(0); });
    const double seconds = median_seconds(41, move);
    state.counters["fallbacks"] = static_cast<double>(report.fallbacks.size());
    state.counters["error"] = error_of_rows(prepared);
    describe_run(state, report, seconds);
}

}  // namespace

void register_prepared_benchmarks() {
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree, EngineKind::raster}) {
        const auto add = [kind](const std::string& work, const std::string& name, const auto& time) {
            add_benchmark(fmt::format("prepared/{}/{}/{}", name_of(kind), work, name),
                          [=](benchmark::State& state) { time(state, name); });
        };
        for (const std::size_t count : {1, 64})
            add(fmt::format("rows_{}", count), "sponza",
                [=](auto& state, const auto& name) { time_rows(state, kind, scene_named(name), count); });
        add("move_median", "sponza",
            [=](auto& state, const auto& name) { time_moving(state, kind, name, 0.5); });
        add("move_largest", "sponza",
            [=](auto& state, const auto& name) { time_moving(state, kind, name, 1); });
        for (const char* scene : {"sponza", "million"})
            add("ready", scene,
                [=](auto& state, const auto& name) { time_preparing(state, kind, mesh_named(name)); });
        if (kind == EngineKind::raster) continue;
        add("apply_fresh", "sponza", [=](auto& state, const auto& name) {
            time_product(state, kind, scene_named(name), Rays::fresh);
        });
        add("apply_stored", "sponza", [=](auto& state, const auto& name) {
            time_product(state, kind, scene_named(name), Rays::stored);
        });
        if (kind == EngineKind::embree) continue;
        for (const char* scene : {"sponza", "hotel-room", "room", "cycloidal"}) {
            add("merged", scene,
                [=](auto& state, const auto& name) { time_merged(state, kind, scene_named(name)); });
            add("by_face", scene,
                [=](auto& state, const auto& name) { time_by_face(state, kind, scene_named(name)); });
        }
    }
}

}  // namespace nusselt::bench
