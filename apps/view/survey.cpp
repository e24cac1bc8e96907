#include "survey.hpp"

#include "daylight_arguments.hpp"
#include "solar_arguments.hpp"

namespace nusselt::view {

namespace {

DisplayMesh unlit(const LitMesh& lit) {
    DisplayMesh mesh{.origin = lit.origin, .batches = {{DisplayMesh::none, 0, lit.corners.size()}}};
    for (const auto& [position, colour, patch] : lit.corners)
        mesh.corners.push_back({position, {}, colour, {}, patch, DisplayMesh::none, 0, 1});
    return mesh;
}

Survey of_daylight(const cli::Arguments& arguments, const Scene& scene, Engine& engine,
                   const std::stop_token& stop) {
    DaylightOptions options = cli::daylight_options(arguments);
    options.solar.stop = stop;
    const NamedSensors sensors = cli::daylight_sensors(arguments, scene);
    const DaylightStudy study =
        study_daylight(engine, scene, sensors, cli::whole_weather_for(arguments), options);
    const double aspect =
        static_cast<double>(arguments.picture.render.width) / arguments.picture.render.height;
    // The plan then fills the window, with north up.
    const double height = std::max(4.4, 5.8 / aspect);
    Survey survey{study.rows,
                  {},
                  study.report,
                  unlit(mesh_of(cli::plan_of(study, 0, scene, sensors))),
                  {{0, -0.03 * height, height}, {0, 0, 0}},
                  UpAxis::z};
    for (const DaylightColumn& column : columns_of(study))
        survey.columns.push_back({column.title, values_of(study, column)});
    return survey;
}

Survey of_sun(const cli::Arguments& arguments, const Scene& scene, Engine& engine,
              const std::stop_token& stop) {
    SolarOptions options = cli::solar_options(arguments, scene);
    options.stop = stop;
    const SolarExposure exposure = solar_exposure(engine, scene, cli::weather_for(arguments), options);
    const ValueMap map = cli::map_of(exposure, cli::Quantity::total, scene, options);
    const Camera camera = cli::complete_camera(arguments.picture, [&](double aspect, double field_of_view) {
        return frame(map, aspect, field_of_view);
    });
    Survey survey{exposure.rows, {}, exposure.report, unlit(mesh_of(map)), camera, scene.up()};
    for (const cli::QuantityName& name : cli::quantity_names) {
        const auto quantity = static_cast<cli::Quantity>(survey.columns.size());
        survey.columns.push_back({name.title, cli::map_of(exposure, quantity, scene, options).values});
    }
    return survey;
}

}  // namespace

bool is_survey(const cli::Arguments& arguments) {
    return arguments.solar.epw || arguments.command == cli::Command::daylight;
}

std::size_t first_column(const cli::Arguments& arguments) {
    if (arguments.command == cli::Command::daylight) return cli::shown_column(arguments);
    return static_cast<std::size_t>(arguments.solar.shown.value_or(cli::Quantity::total));
}

Survey make_survey(const cli::Arguments& arguments, const Scene& scene, const std::stop_token& stop) {
    Engine engine(arguments.engine);
    return (arguments.command == cli::Command::daylight ? of_daylight : of_sun)(arguments, scene, engine,
                                                                                stop);
}

}  // namespace nusselt::view
