#include "app_support.hpp"
#include "c_api/options.hpp"
#include "c_api/result.hpp"
#include "scene/surfaces.hpp"

#include <cmath>

namespace nusselt::c {

namespace {

std::vector<NamedShare> shares_of(const nusselt_named_share* list) {
    std::vector<NamedShare> shares;
    for (; list != nullptr && list->pattern != nullptr; ++list)
        shares.push_back({list->pattern, list->share});
    return shares;
}

Weather weather_from(const nusselt_weather& given) {
    Weather weather{{given.latitude, given.longitude, given.time_zone}};
    for (std::size_t i = 0; i < given.count; ++i) {
        const double* time = required(given.times, "times") + 4 * i;
        if (!std::all_of(time, time + 3,
                         [](double part) { return part >= 0 && part < 1e4 && part == std::floor(part); }))
            fail(ErrorCode::bad_input, "step {} has no date {}-{}-{}", i, time[0], time[1], time[2]);
        const bool has_dew_point = given.dew_points != nullptr && !std::isnan(given.dew_points[i]);
        weather.steps.push_back(
            {{static_cast<int>(time[0]), static_cast<int>(time[1]), static_cast<int>(time[2]), time[3]},
             given.hours == nullptr ? 1 : given.hours[i],
             required(given.direct_normal, "direct_normal")[i],
             required(given.diffuse_horizontal, "diffuse_horizontal")[i],
             has_dew_point ? std::optional(given.dew_points[i]) : std::nullopt});
    }
    return weather;
}

Weather whole_weather_of(const nusselt_solar_options& given) {
    if (given.epw != nullptr && given.weather != nullptr)
        fail(ErrorCode::bad_input, "give epw or weather, not both");
    if (given.weather != nullptr) return weather_from(settled(given.weather));
    return given.epw == nullptr ? Weather{} : read_weather(given.epw);
}

Period period_of(const nusselt_solar_options& given, Period period) {
    if (given.period != nullptr)
        period = {given.period[0], given.period[1],   given.period[2],
                  given.period[3], period.first_hour, period.end_hour};
    if (given.hours != nullptr)
        std::tie(period.first_hour, period.end_hour) = std::pair(given.hours[0], given.hours[1]);
    return period;
}

Weather weather_of(const nusselt_solar_options& given) {
    Weather weather = whole_weather_of(given);
    return given.period == nullptr && given.hours == nullptr ? weather
                                                             : during(weather, period_of(given, {}));
}

SolarOptions solar_options_of(const FactorOptions& common, const nusselt_solar_options& given) {
    if (common.row_list) fail(ErrorCode::bad_input, "solar exposure takes no list of rows");
    return {.by = common.by,
            .sensors = common.sensors,
            .dome = common.dome.value_or(SkyDome{}),
            .sky_model = in_order<SkyModel>(given.sky_model, "sky_model"),
            .albedo = given.albedo == nullptr ? SolarOptions{}.albedo : *given.albedo,
            .reflections = given.no_reflections == 0,
            .reflectance = shares_of(given.reflectance),
            .transmittance = shares_of(given.transmittance),
            .detail = given.hourly != 0 ? SolarDetail::steps : SolarDetail::none,
            .resolution = common.resolution,
            .samples = common.samples,
            .seed = common.seed,
            .progress = common.progress,
            .stop = common.stop,
            .checkpoint = common.checkpoint,
            .glass = shares_of(given.glass),
            .sensor_names = common.sensor_names};
}

void add_metrics(const DaylightMetrics& metrics, nusselt_result& result) {
    for (int i = 0; i < std::ssize(daylight_columns); ++i)
        result.values[NUSSELT_DAYLIGHT_FACTOR + i].push_back(metrics.*daylight_columns[i].field);
}

nusselt_result* result_of(DaylightStudy study) {
    auto result = std::make_unique<nusselt_result>(study.rows, study.report);
    std::vector<Surface> grids;
    for (const DaylightGrid& grid : study.grids) grids.push_back({grid.name});
    result->grids = std::make_unique<nusselt_result>(grids, Report{});
    for (const DaylightGrid& grid : study.grids) {
        add_metrics(grid.mean, *result->grids);
        result->grids->values[NUSSELT_SDA].push_back(grid.sda);
        result->grids->values[NUSSELT_ASE].push_back(grid.ase);
    }
    for (const DaylightMetrics& metrics : study.metrics) add_metrics(metrics, *result);
    for (const std::size_t grid : study.row_grids) result->row_grids.push_back(study.grids[grid].name);
    result->show_steps(study.times);
    for (const auto& [quantity, values] : {std::pair(NUSSELT_COEFFICIENTS, &study.coefficients),
                                           std::pair(NUSSELT_STEP_ILLUMINANCE, &study.illuminance),
                                           std::pair(NUSSELT_STEP_DIRECT_SUN, &study.direct_sun)}) {
        if (!values->empty()) result->values[quantity].assign(values->begin(), values->end());
    }
    const auto kept = std::make_shared<const DaylightStudy>(std::move(study));
    result->save = [kept](const std::filesystem::path& file) { save(*kept, file); };
    result->grids->save = [kept](const std::filesystem::path& file) { save_grids(*kept, file); };
    return result.release();
}

nusselt_result* result_of(const NamedSensors& given) {
    std::vector<Surface> rows;
    for (const auto& [position, normal] : given.sensors)
        rows.push_back(
            {given.names.empty() ? sensor_name(rows.size()) : given.names[rows.size()], 0, position, normal});
    auto result = std::make_unique<nusselt_result>(rows, Report{});
    result->row_grids = given.grids;
    return result.release();
}

GridOptions grid_options_of(const nusselt_grid_options* options) {
    const nusselt_grid_options given = settled(options);
    return {unless_zero(given.spacing).value_or(1), given.offset, texts_of(given.on)};
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_read_weather(const char* file, const double* time_offset, nusselt_result** result) {
    return c::create(result, [&] {
        const bool takes_files = time_offset != nullptr && std::isnan(*time_offset);
        const Weather weather =
            read_weather(c::required(file, "the file"),
                         {time_offset == nullptr || takes_files ? std::nullopt : std::optional(*time_offset),
                          takes_files});
        auto made =
            std::make_unique<nusselt_result>(std::vector<Surface>(), Report{.warnings = weather.warnings});
        made->show_weather(weather);
        return made.release();
    });
}

nusselt_status nusselt_solar_exposure(nusselt_engine* engine, const nusselt_scene* scene,
                                      const nusselt_options* options, const nusselt_solar_options* solar,
                                      nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_solar_options given = c::settled(solar);
        const Weather weather = c::weather_of(given);
        const SolarOptions own = c::solar_options_of(c::sampling_options_of(options), given);
        std::array<std::vector<double>, 4> steps;
        const SolarRows rows = [&](const auto& sink) {
            const auto take = [&](const SolarRow& row) {
                for (const Irradiation& step : row.steps) {
                    const std::array parts{step.direct, step.diffuse, step.reflected, step.sun_hours};
                    for (std::size_t i = 0; i < steps.size(); ++i) steps[i].push_back(parts[i]);
                }
                sink(row);
            };
            return for_each_solar_row(c::engine_in(engine), c::scene_in(scene), weather, take, own);
        };
        auto made = std::make_unique<nusselt_result>(solar_exposure(rows, c::scene_in(scene), weather, own));
        made->show_weather(weather);
        for (int i = 0; i < std::ssize(steps) && given.hourly != 0; ++i)
            made->values[NUSSELT_STEP_DIRECT + i] = std::move(steps[i]);
        return made.release();
    });
}

nusselt_status nusselt_save_solar(nusselt_engine* engine, const nusselt_scene* scene,
                                  const nusselt_options* options, const nusselt_solar_options* solar,
                                  const char* file, nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_solar_options given = c::settled(solar);
        return new nusselt_result(std::vector<Surface>(),
                                  save_solar(c::engine_in(engine), c::scene_in(scene), c::weather_of(given),
                                             c::required(file, "the file"),
                                             c::solar_options_of(c::sampling_options_of(options), given)));
    });
}

nusselt_status nusselt_daylight(nusselt_engine* engine, const nusselt_scene* scene,
                                const nusselt_options* options, const nusselt_solar_options* solar,
                                const nusselt_daylight_options* metrics, nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_solar_options given = c::settled(solar);
        const nusselt_daylight_options more = c::settled(metrics);
        DaylightOptions own{.solar = c::solar_options_of(c::sampling_options_of(options), given),
                            .keeps_coefficients = more.coefficients != 0,
                            .keeps_steps = given.hourly != 0};
        own.schedule = c::period_of(given, own.schedule);
        own.threshold = c::unless_zero(more.threshold).value_or(own.threshold);
        own.solar.detail = SolarDetail::none;
        const NamedSensors sensors{std::exchange(own.solar.sensors, {}).value_or(std::vector<Sensor>()),
                                   own.solar.sensor_names, c::texts_of(more.grids)};
        return c::result_of(study_daylight(c::engine_in(engine), c::scene_in(scene), sensors,
                                           c::whole_weather_of(given), own));
    });
}

nusselt_status nusselt_sensor_grid(const nusselt_scene* scene, const nusselt_grid_options* options,
                                   nusselt_result** result) {
    return c::create(result, [&] {
        const FactorOptions rows{.sensors = sensor_grid(c::scene_in(scene), c::grid_options_of(options))};
        return new nusselt_result(describe_rows(scene->scene, rows), Report{});
    });
}

nusselt_status nusselt_daylight_grid(const nusselt_scene* scene, const nusselt_grid_options* options,
                                     nusselt_result** result) {
    return c::create(
        result, [&] { return c::result_of(daylight_grid(c::scene_in(scene), c::grid_options_of(options))); });
}

nusselt_status nusselt_read_sensors(const char* file, nusselt_result** result) {
    return c::create(result, [&] { return c::result_of(read_named_sensors(c::required(file, "the file"))); });
}
