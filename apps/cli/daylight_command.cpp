#include "daylight_command.hpp"

#include "daylight_arguments.hpp"
#include "results_stream.hpp"
#include "solar_arguments.hpp"

#include <fmt/core.h>

#include <iostream>

namespace nusselt::cli {

namespace {

constexpr std::size_t max_listed_grids = 40;

void print_grids(const DaylightStudy& study, const DaylightOptions& options, std::ostream& out) {
    const bool is_annual = !study.times.empty();
    if (is_annual)
        out << fmt::format("From {:g} to {:g} h, in percent, with autonomy at {:g} lux.\n",
                           options.schedule.first_hour, options.schedule.end_hour, options.threshold);
    out << fmt::format("{:<28} {:>8} {:>8}{}\n", "grid", "sensors", "mean DF",
                       is_annual ? "  mean DA mean UDI      sDA      ASE" : "");
    for (const DaylightGrid& grid :
         std::span(study.grids).first(std::min(study.grids.size(), max_listed_grids))) {
        out << fmt::format("{:<28} {:8} {:8.2f}", grid.name, grid.sensor_count, grid.mean.daylight_factor);
        if (is_annual)
            out << fmt::format(" {:8.1f} {:8.1f} {:8.1f} {:8.1f}", grid.mean.autonomy, grid.mean.udi,
                               grid.sda, grid.ase);
        out << '\n';
    }
    if (study.grids.size() > max_listed_grids)
        out << fmt::format("and {} more; write them with --grids FILE.\n",
                           study.grids.size() - max_listed_grids);
}

}  // namespace

void check_daylight_output(const Arguments& arguments) {
    const auto require = [](bool holds, const std::string& rule) {
        if (!holds) throw Error(ErrorCode::bad_input, rule);
    };
    const std::string kind = arguments.output ? kind_of(*arguments.output) : "";
    const bool is_plan = kind == ".png" || kind == ".glb";
    require(!arguments.daylight.options.keeps_steps || kind == ".csv" || kind == ".npz",
            "--hourly needs -o with a name that ends in .csv or .npz");
    require(is_plan || (!arguments.daylight.shown && !arguments.solar.range),
            "--show and --range need -o with a name that ends in .png or .glb");
    require(arguments.solar.epw || shown_column(arguments) == 0, "to show that, give --epw");
    require(!arguments.has_camera_flags || kind == ".png", "--size needs -o with a name that ends in .png");
    require(std::min(arguments.picture.render.width, arguments.picture.render.height) >= 144,
            "a plan needs 144 pixels each way");
    if (arguments.daylight.grids) check_writable(*arguments.daylight.grids);
    if (!arguments.output) return;
    require(is_plan || kind == ".csv" || kind == ".npz" || kind == ".dmx",
            arguments.output->string() + ": an output's name must end in .csv, .npz, .dmx, .png or .glb");
    if (*arguments.output != "-") check_writable(*arguments.output);
}

Report run_daylight(const Arguments& arguments, const Scene& scene, Engine& engine) {
    const std::string kind = arguments.output ? kind_of(*arguments.output) : "";
    const NamedSensors sensors = daylight_sensors(arguments, scene);
    DaylightOptions options = daylight_options(arguments);
    options.keeps_coefficients = kind == ".npz" || kind == ".dmx";
    const DaylightStudy study = study_daylight(engine, scene, sensors, whole_weather_for(arguments), options);

    print_grids(study, options, arguments.output ? std::cerr : std::cout);
    if (arguments.daylight.grids) save_grids(study, *arguments.daylight.grids);
    if (kind == ".png" || kind == ".glb") {
        ValueMap map = plan_of(study, shown_column(arguments), scene, sensors);
        map.range = arguments.solar.range;
        save(map, arguments.output.value(), arguments.picture.render);
    } else if (arguments.output) {
        *arguments.output == "-" ? write_csv(study, results()) : save(study, *arguments.output);
    }
    return study.report;
}

}  // namespace nusselt::cli
