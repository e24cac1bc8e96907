#include "c_api/options.hpp"

namespace nusselt::c {

GroupBy group_by(int number) {
    return choice(number, {GroupBy::face, GroupBy::patch, GroupBy::object, GroupBy::material}, "by");
}

std::optional<std::vector<Sensor>> sensors_of(const double* values, std::size_t count) {
    if (values == nullptr && count == 0) return {};
    std::vector<Sensor> sensors;
    for (std::size_t i = 0; i < count; ++i)
        sensors.push_back({triple(required(values, "sensors") + 6 * i), triple(values + 6 * i + 3)});
    return sensors;
}

FactorOptions factor_options_of(const nusselt_options& given) {
    FactorOptions options{.by = group_by(given.by),
                          .sensors = sensors_of(given.sensors, given.sensor_count),
                          .tolerance = unless_zero(given.tolerance),
                          .resolution = unless_zero(given.resolution),
                          .samples = unless_zero(given.samples),
                          .seed = given.seed};
    options.sensor_names = texts_of(given.sensor_names);
    if (given.checkpoint != nullptr) options.checkpoint = given.checkpoint;
    if (given.row_list != nullptr || given.row_count > 0)
        options.row_list.emplace(given.row_list, required(given.row_list, "row_list") + given.row_count);
    if (given.dome != 0) options.dome = SkyDome{given.dome};
    if (given.warn != nullptr)
        options.warn = [warn = given.warn, user = given.user](const std::string& warning) {
            warn(warning.c_str(), user);
        };
    if (given.progress == nullptr) return options;
    const std::stop_source source;
    options.stop = source.get_token();
    options.progress = [source, progress = given.progress, user = given.user](double share) {
        if (progress(share, user) != 0) source.request_stop();
    };
    return options;
}

FactorOptions unenforced_options_of(const nusselt_options* pointer) {
    const nusselt_options given = settled(pointer);
    if (given.enforce != 0)
        fail(ErrorCode::bad_input, "enforcement is only for form factors between surfaces");
    return factor_options_of(given);
}

FactorOptions sampling_options_of(const nusselt_options* pointer) {
    const nusselt_options given = settled(pointer);
    if (given.tolerance != 0 || given.enforce != 0)
        fail(ErrorCode::bad_input, "a tolerance and enforcement are only for form factors");
    if (given.warn != nullptr)
        fail(ErrorCode::bad_input, "solar exposure and radiosity warn only in the report");
    return factor_options_of(given);
}

}  // namespace nusselt::c
