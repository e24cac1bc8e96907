#include "solar_arguments.hpp"

namespace nusselt::cli {

Weather whole_weather_for(const Arguments& arguments) {
    return arguments.solar.epw ? read_weather(*arguments.solar.epw, arguments.solar.weather) : Weather{};
}

Weather weather_for(const Arguments& arguments) {
    const SolarArguments& solar = arguments.solar;
    if (!solar.epw) return {};
    Weather weather = whole_weather_for(arguments);
    try {
        return solar.period ? during(weather, *solar.period) : weather;
    } catch (const Error& error) {
        throw Error(error.code(), solar.epw->string() + ": " + error.what());
    }
}

NamedSensors sensors_in(const std::filesystem::path& file, bool keeps_names) {
    if (!keeps_names) return {read_sensors(file)};
    NamedSensors found = read_named_sensors(file);
    if (found.names.empty())
        throw Error(ErrorCode::bad_input, file.string() + ": --sensor-names needs a column headed name");
    return found;
}

SolarOptions solar_options(const Arguments& arguments, const Scene& scene) {
    const FactorOptions& factors = arguments.factors;
    SolarOptions options = arguments.solar.options;
    options.by = factors.by;
    options.rows = factors.rows;
    options.resolution = factors.resolution;
    options.samples = factors.samples;
    options.seed = factors.seed;
    options.progress = factors.progress;
    options.checkpoint = factors.checkpoint;
    if (arguments.sensors) {
        NamedSensors found = sensors_in(*arguments.sensors, arguments.keeps_sensor_names);
        options.sensors = std::move(found.sensors);
        options.sensor_names = std::move(found.names);
    }
    if (arguments.solar.wants_grid) options.sensors = sensor_grid(scene, arguments.solar.grid);
    return options;
}

double value_of(const SolarExposure& exposure, std::size_t row, Quantity quantity) {
    if (quantity == Quantity::sky_view_factor) return exposure.sky_view_factors[row];
    const Irradiation& sum = exposure.sums[row];
    return std::array{sum.total(), sum.direct, sum.diffuse, sum.reflected, sum.sun_hours}.at(
        static_cast<std::size_t>(quantity));
}

ValueMap map_of(const SolarExposure& exposure, Quantity quantity, const Scene& scene,
                const SolarOptions& options) {
    ValueMap map{
        scene, options.by, options.sensors, {}, quantity_names.at(static_cast<std::size_t>(quantity)).title};
    for (std::size_t row = 0; row < exposure.rows.size(); ++row)
        map.values.push_back(value_of(exposure, row, quantity));
    return map;
}

std::optional<Camera> camera_for(const ValueMap& map, const PictureArguments& picture) {
    if (!picture.camera && !picture.look_at && !picture.field_of_view) return {};
    return complete_camera(
        picture, [&](double aspect, double field_of_view) { return frame(map, aspect, field_of_view); });
}

}  // namespace nusselt::cli
