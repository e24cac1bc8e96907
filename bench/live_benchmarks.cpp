// Sponza, with an object and the sun in motion. `error` is against the still solution with 12,288 rays a
// patch.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "physics/radiosity/model.hpp"
#include "physics/radiosity/still_light.hpp"

#ifdef NUSSELT_HAS_VIEWER
#include "view/viewer.hpp"
#endif

namespace nusselt::bench {

namespace {

constexpr double step_seconds = 0.015;
constexpr int moving_steps = 120;

SunPosition sun_at(int step) {
    return {110 + 0.4 * step, 68 - 0.1 * step};
}

// The form factors of the very same patches, so that they can be compared one by one.
std::vector<LitPatch> still_light_of(const Solution& live) {
    const detail::SolutionData& given = *detail::Access::data_of(live);
    const radiosity::Model& model = *given.model;
    Engine engine;
    radiosity::Exchange exchange(engine, *model.shading, model.patch_mesh,
                                 {.resolution = 64, .samples = 1, .seed = 4711});
    detail::SolutionData still;
    still.model = std::make_shared<radiosity::Model>(
        std::make_unique<radiosity::ShadingScene>(model.shading->scene, model.shading->materials),
        model.patch_mesh, exchange.find_shares(), model.tints);
    still.lighting = given.lighting;
    radiosity::solve_still(still, exchange, 1e-5, [](const auto& /*take*/) {});
    return still.patches;
}

// Both are root mean squares by area: of the difference over that of the light, and of each patch's own
// share.
void compare(benchmark::State& state, const Solution& live) {
    const std::vector<LitPatch> known = still_light_of(live);
    const radiosity::Model& model = *detail::Access::data_of(live)->model;
    const auto mean_by_area = [&](const auto& value_of) {
        Vec2 sum(0);
        for (std::size_t patch = 0; patch < known.size(); ++patch)
            sum += model.geometry().patches[patch].area * model.open_shares[patch] *
                   Vec2(value_of(luminance(to_vec(live.patches()[patch].radiosity)),
                                 luminance(to_vec(known[patch].radiosity))),
                        1);
        return sum.x / sum.y;
    };
    const double mean = mean_by_area([](double /*light*/, double truth) { return truth; });
    state.counters["bias"] = mean_by_area([](double light, double /*truth*/) { return light; }) / mean - 1;
    state.counters["error"] =
        std::sqrt(mean_by_area([](double light, double truth) { return std::pow(light - truth, 2); }) /
                  mean_by_area([](double /*light*/, double truth) { return truth * truth; }));
    state.counters["error_by_patch"] = std::sqrt(mean_by_area(
        [&](double light, double truth) { return std::pow((light - truth) / (truth + 0.1 * mean), 2); }));
    state.counters["estimate"] = live.report().error_estimate.value_or(0);
}

void time_steps(benchmark::State& state, double size_rank) {
    const Mesh mesh = read_mesh(data_file("scenes/sponza.glb"));
    const Scene scene = Scene::load(data_file("scenes/sponza.glb"));
    const std::string object = object_by_size(mesh, size_rank);
    Lighting lighting = lighting_of(scene);
    add_daylight(lighting, scene, sun_at(0));
    Radiosity radiosity(scene, {.lighting = lighting});
    std::ignore = radiosity.solve();

    LiveStep step;
    std::vector<double> seconds;
    for (int number = 0; number <= moving_steps; ++number) {
        Stopwatch watch;
        const double way = 0.005 * (number + 1);
        radiosity.set_transform(object, {1, 0, 0, way, 0, 1, 0, way / 2, 0, 0, 1, way / 3, 0, 0, 0, 1});
        radiosity.lighting().lights.pop_back();
        add_daylight(radiosity.lighting(), scene, sun_at(number));
        step = radiosity.step(step_seconds);
        (number == 0 ? state.counters["first_step"].value : seconds.emplace_back()) = watch.lap();
    }
    std::ranges::sort(seconds);
    report_time(state, seconds[seconds.size() / 2]);
    state.counters["slowest"] = seconds.back();
    state.counters["changes"] = step.report.seconds["changes"];
    state.counters["rays_in_a_step"] = step.rays;
    Stopwatch watch;
    for (double rest = 0; rest + step_seconds < 1; rest += watch.lap()) step = radiosity.step(step_seconds);
    state.counters["rays_in_a_second"] = step.rays;
    timed(state.counters["fetch"].value, [&] { return radiosity.patches(); });
    state.counters["patches_count"] = static_cast<double>(step.report.patches);
    state.counters["fallbacks"] = static_cast<double>(step.report.fallbacks.size());
    state.SetLabel(step.report.device + "; " + object);
    compare(state, radiosity.solution());
}

#ifdef NUSSELT_HAS_VIEWER
// It needs a display.
void time_frames(benchmark::State& state, const std::string& transport) {
    const std::string file = data_file("scenes/sponza.glb");
    cli::Arguments arguments =
        cli::parse_viewer_arguments({file, "--size", "1280x720", "--sun", "110,68"}).value();
    if (transport == "host") arguments.engine.transport = Transport::host;
    view::with_viewer(arguments, [&](view::Viewer& viewer) {
        const auto wait = [&](const auto& is_ready) {
            while (!is_ready(viewer.status()) && viewer.status().error.empty()) viewer.show_frame();
            if (!viewer.status().error.empty()) throw Error(ErrorCode::path_failed, viewer.status().error);
        };
        wait([](const view::Status& status) { return status.lit && !status.is_busy; });
        const std::vector<std::string> objects = viewer.status().lit->mesh.objects;
        const auto object =
            to_index(std::ranges::find(objects, object_by_size(read_mesh(file), 0.5)) - objects.begin());
        viewer.move_object(object, {0.01, 0, 0});
        wait([](const view::Status& status) { return status.step != nullptr; });

        Stopwatch watch;
        int steps = 0;
        for (int number = 0; number < moving_steps; ++number) {
            const auto before = viewer.status().step;
            viewer.move_object(object, {0.005, 0.0025, 0});
            viewer.move_sun(sun_at(number));
            viewer.show_frame();
            steps += viewer.status().step != before ? 1 : 0;
        }
        const double seconds = watch.lap();
        report_time(state, seconds / moving_steps);
        state.counters["frames_a_second"] = moving_steps / seconds;
        state.counters["with_new_light"] = steps / seconds;
        state.SetLabel(viewer.status().step->report.device + "; " + viewer.display().transport());
    });
}
#endif

}  // namespace

void register_live_benchmarks() {
    add_benchmark("live/sponza/median_object", [](benchmark::State& state) { time_steps(state, 0.5); });
    add_benchmark("live/sponza/largest_object", [](benchmark::State& state) { time_steps(state, 1); });
#ifdef NUSSELT_HAS_VIEWER
    for (const std::string transport : {"shared", "host"})
        add_benchmark("live/viewer/" + transport,
                      [=](benchmark::State& state) { time_frames(state, transport); });
#endif
}

}  // namespace nusselt::bench
