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
    if (given.checkpoint != nullptr) options.checkpoint = given.checkpoint;
    if (given.row_list != nullptr || given.row_count > 0)
        options.row_list.emplace(given.row_list, required(given.row_list, "row_list") + given.row_count);
    if (given.dome != 0) options.dome = SkyDome{given.dome};
    if (given.progress == nullptr) return options;
    const std::stop_source source;
    options.stop = source.get_token();
    options.progress = [source, progress = given.progress, user = given.user](double share) {
        if (progress(share, user) != 0) source.request_stop();
    };
    return options;
}

}  // namespace nusselt::c
