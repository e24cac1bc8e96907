#include "sky_command.hpp"

#include "results_stream.hpp"
#include "shared_work.hpp"
#include "solar_arguments.hpp"
#include "summary.hpp"

#include <fmt/core.h>

#include <iostream>

namespace nusselt::cli {

namespace {

// Factors alone need no more than views or rays from each row.
bool needs_directions(const Arguments& arguments) {
    return arguments.solar.epw || !arguments.solar.options.transmittance.empty() ||
           !arguments.solar.options.glass.empty();
}

void show(const SolarExposure& exposure, const Arguments& arguments, const Scene& scene,
          const SolarOptions& options) {
    if (!arguments.output) return print_sky_summary(exposure, options.dome, std::cout);
    const Quantity default_quantity = arguments.solar.epw ? Quantity::total : Quantity::sky_view_factor;
    ValueMap map = map_of(exposure, arguments.solar.shown.value_or(default_quantity), scene, options);
    map.range = arguments.solar.range;
    RenderOptions picture = arguments.picture.render;
    picture.camera = camera_for(map, arguments.picture);
    save(map, *arguments.output, picture);
}

Report run_factors(const Arguments& arguments, const Scene& scene, const SolarOptions& options,
                   Engine& engine, const Ranks& ranks) {
    FactorOptions factors = arguments.factors;
    factors.sensors = options.sensors;
    factors.sensor_names = options.sensor_names;
    factors.dome = options.dome;
    SkyFactors sky = engine.sky_factors(scene, factors);
    gather(sky, ranks);
    if (ranks.own() > 0) return {};
    if (!arguments.output || is_map(arguments)) {
        show({sky.rows, sky.sky_view_factors}, arguments, scene, options);
    } else {
        *arguments.output == "-" ? write_csv(sky, results()) : save(sky, *arguments.output);
    }
    return sky.report;
}

Report run_shade(const Arguments& arguments, const Scene& scene, Weather weather, SolarOptions options,
                 const RowRange& all_rows, Engine& engine, const Ranks& ranks) {
    const bool is_table = arguments.output && !is_map(arguments);
    if (is_table) adapt_to_output(*arguments.output, weather, options);
    const SolarOptions own = options;
    options.rows = all_rows;
    const SolarRows rows = [&](const auto& sink) {
        return gather(solar_rows(engine, scene, weather, own), sink, ranks);
    };
    if (ranks.own() > 0) return rows({});
    if (arguments.output == "-") return write_solar_csv(rows, scene, weather, results(), options);
    if (is_table) return save_solar(rows, scene, weather, *arguments.output, options);
    const SolarExposure exposure = solar_exposure(rows, scene, weather, options);
    show(exposure, arguments, scene, options);
    return exposure.report;
}

}  // namespace

void check_sky_output(const Arguments& arguments, const Ranks& ranks) {
    const auto require = [](bool holds, const std::string& rule) {
        if (!holds) throw Error(ErrorCode::bad_input, rule);
    };
    const SolarArguments& solar = arguments.solar;
    const std::string kind = arguments.output ? kind_of(*arguments.output) : "";
    require(!solar.fisheye || (ranks.count() == 1 && arguments.factors.checkpoint.empty()),
            "--fisheye cannot be combined with --checkpoint or mpirun");
    require(!arguments.factors.tolerance || !(solar.fisheye || needs_directions(arguments)),
            "--tolerance is for form factors, and cannot be combined with --epw, --transmittance, --glass or "
            "--fisheye");
    require(!solar.fisheye || kind == ".png", "--fisheye needs -o with a name that ends in .png");
    require(solar.options.detail != SolarDetail::steps || kind == ".csv" || kind == ".npz",
            "--hourly needs -o with a name that ends in .csv or .npz");
    require(is_map(arguments) || (!solar.shown && !solar.range),
            "--show and --range need -o with a name that ends in .png or .glb");
    require(solar.epw || solar.shown.value_or(Quantity::sky_view_factor) == Quantity::sky_view_factor,
            "to show that, give --epw");
    require(!arguments.has_camera_flags || kind == ".png",
            "the camera's flags need -o with a name that ends in .png");
    require(std::min(arguments.picture.render.width, arguments.picture.render.height) >= 144,
            "a map needs 144 pixels each way");
    if (solar.fisheye && arguments.engine.engine != EngineKind::automatic &&
        arguments.engine.engine != EngineKind::embree)
        throw Error(ErrorCode::path_unavailable, "only the engine embree draws a fisheye");
    if (!arguments.output) return;
    require(!is_map(arguments) || !arguments.has_row_range, "a map needs all rows, with no --rows");
    require(
        is_map(arguments) || kind == ".csv" || kind == ".npz" || kind == ".mtx" || kind == ".dmx",
        arguments.output->string() + ": an output's name must end in .csv, .npz, .mtx, .dmx, .png or .glb");
    if (*arguments.output != "-") check_writable(*arguments.output);
}

Report run_sky(const Arguments& arguments, const Scene& scene, const RowRange& all_rows, Engine& engine,
               const Ranks& ranks) {
    const Weather weather = weather_for(arguments);
    const SolarOptions options = solar_options(arguments, scene);
    if (arguments.solar.epw && ranks.own() == 0) {
        const Location& place = weather.location;
        std::cerr << fmt::format("{} step{} of weather at {} ({:g}, {:g}).\n", weather.steps.size(),
                                 weather.steps.size() == 1 ? "" : "s", place.name, place.latitude,
                                 place.longitude);
    }
    if (arguments.solar.fisheye) {
        save_fisheye(scene, *arguments.solar.fisheye, weather, *arguments.output, options);
        return {.engine = "embree",
                .choice = "a fisheye is always traced in Embree",
                .device = "CPU",
                .patches = scene.surface_count(GroupBy::patch),
                .views = 1,
                .warnings = weather.warnings};
    }
    return needs_directions(arguments)
               ? run_shade(arguments, scene, weather, options, all_rows, engine, ranks)
               : run_factors(arguments, scene, options, engine, ranks);
}

}  // namespace nusselt::cli
