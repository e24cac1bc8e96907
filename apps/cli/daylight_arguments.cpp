#include "daylight_arguments.hpp"

#include <algorithm>

namespace nusselt::cli {

NamedSensors daylight_sensors(const Arguments& arguments, const Scene& scene) {
    if (arguments.sensors) return read_named_sensors(*arguments.sensors);
    if (arguments.solar.wants_grid) return daylight_grid(scene, arguments.solar.grid);
    const auto model = std::ranges::find(arguments.scenes, ".hbjson", kind_of);
    if (model == arguments.scenes.end())
        throw Error(ErrorCode::bad_input, "daylight needs --sensors FILE or --grid SPACING");
    return read_named_sensors(*model);
}

DaylightOptions daylight_options(const Arguments& arguments) {
    DaylightOptions options = arguments.daylight.options;
    options.solar = arguments.solar.options;
    options.solar.resolution = arguments.factors.resolution;
    options.solar.seed = arguments.factors.seed;
    options.solar.progress = arguments.factors.progress;
    const Period usual = options.schedule;
    options.schedule = arguments.solar.period.value_or(usual);
    if (!arguments.solar.has_hours)
        std::tie(options.schedule.first_hour, options.schedule.end_hour) =
            std::pair(usual.first_hour, usual.end_hour);
    return options;
}

std::size_t shown_column(const Arguments& arguments) {
    return arguments.daylight.shown.value_or(arguments.solar.epw ? 1 : 0);
}

ValueMap plan_of(const DaylightStudy& study, std::size_t column, const Scene& scene,
                 const NamedSensors& sensors) {
    const DaylightColumn& shown = daylight_columns.at(column);
    ValueMap map{
        .scene = scene, .sensors = sensors.sensors, .values = values_of(study, shown), .title = shown.title};
    for (const std::size_t grid : study.row_grids) map.grids.push_back(study.grids[grid].name);
    return map;
}

}  // namespace nusselt::cli
