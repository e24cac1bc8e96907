#include "base/access.hpp"
#include "c_api/options.hpp"
#include "c_api/result.hpp"
#include "engine/engine_state.hpp"

#include <cmath>

namespace nusselt::c {

namespace {

FactorOptions unenforced_options_of(const nusselt_options* pointer) {
    const nusselt_options given = settled(pointer);
    if (given.enforce != 0)
        fail(ErrorCode::bad_input, "enforcement is only for form factors between surfaces");
    return factor_options_of(given);
}

// For work that is only ever sampled.
FactorOptions sampling_options_of(const nusselt_options* pointer) {
    const nusselt_options given = settled(pointer);
    if (given.tolerance != 0 || given.enforce != 0)
        fail(ErrorCode::bad_input, "a tolerance and enforcement are only for form factors");
    return factor_options_of(given);
}

std::vector<NamedShare> shares_of(const nusselt_named_share* list) {
    std::vector<NamedShare> shares;
    for (; list != nullptr && list->pattern != nullptr; ++list)
        shares.push_back({list->pattern, list->share});
    return shares;
}

std::vector<Condition> conditions_of(const nusselt_conditions& given, std::size_t count) {
    std::vector<Condition> conditions;
    for (std::size_t row = 0; row < count; ++row) {
        const auto known = [row](const double* values) {
            return values == nullptr || std::isnan(values[row]) ? std::nullopt : std::optional(values[row]);
        };
        conditions.push_back({required(given.emissivities, "emissivities")[row], known(given.temperatures),
                              known(given.flows), known(given.specular).value_or(0),
                              known(given.transmittances).value_or(0)});
    }
    return conditions;
}

HeatOptions heat_options_of(const nusselt_conditions& given) {
    return {unless_zero(given.ambient), unless_zero(given.metres_per_unit).value_or(1)};
}

Weather weather_of(const nusselt_solar_options& given) {
    Weather weather;
    if (given.epw != nullptr) weather = read_epw(given.epw);
    if (given.period == nullptr && given.hours == nullptr) return weather;
    Period period;
    if (given.period != nullptr)
        period = {given.period[0], given.period[1], given.period[2], given.period[3]};
    if (given.hours != nullptr)
        std::tie(period.first_hour, period.end_hour) = std::pair(given.hours[0], given.hours[1]);
    return during(weather, period);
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
            .resolution = common.resolution,
            .samples = common.samples,
            .seed = common.seed,
            .progress = common.progress,
            .stop = common.stop,
            .checkpoint = common.checkpoint,
            .glass = shares_of(given.glass)};
}

std::optional<Lighting> lighting_from(const nusselt_lighting& given, const Scene& scene) {
    if (given.sun == nullptr && given.sky == nullptr && given.ground == nullptr) return {};
    Lighting lighting = lighting_of(scene);
    if (given.sun != nullptr) add_daylight(lighting, scene, {given.sun[0], given.sun[1]});
    if (given.sky != nullptr) lighting.sky = triple(given.sky);
    if (given.ground != nullptr) lighting.ground = triple(given.ground);
    return lighting;
}

Radiosities light_in(const Scene& scene, const FactorOptions& common, const nusselt_lighting& lighting,
                     const EngineOptions& engine) {
    if (common.row_list) fail(ErrorCode::bad_input, "radiosity takes no list of rows");
    if (common.sensors || common.dome || !common.checkpoint.empty())
        fail(ErrorCode::bad_input, "radiosity takes neither sensors nor a dome, nor a checkpoint");
    const auto announce = [&](double share) {
        if (common.progress) common.progress(share);
    };
    constexpr double before_bounces = 0.9;
    Radiosity radiosity(scene,
                        {.lighting = lighting_from(lighting, scene),
                         .resolution = common.resolution,
                         .samples = common.samples,
                         .seed = common.seed,
                         .progress = [&](double share) { announce(before_bounces * share); },
                         .stop = common.stop},
                        engine);
    Radiosities result =
        radiosity.solve([&](const Solution& /*so_far*/) { announce(before_bounces); }).radiosities(common.by);
    announce(1);
    return result;
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_engine_create(const nusselt_engine_options* options, nusselt_engine** engine) {
    return c::create(engine, [&] {
        const nusselt_engine_options given = c::settled(options);
        const EngineOptions own{.engine = c::in_order<EngineKind>(given.engine, "engine"),
                                .transport = c::in_order<Transport>(given.transport, "transport"),
                                .reduce = c::in_order<Reduce>(given.reduce, "reduce"),
                                .device = given.device == nullptr ? "" : given.device,
                                .threads = c::unless_zero(given.threads),
                                .memory_budget = c::unless_zero(given.memory_budget)};
        return new nusselt_engine{Engine(own)};
    });
}

void nusselt_engine_destroy(nusselt_engine* engine) {
    delete engine;
}

nusselt_status nusselt_form_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                    const nusselt_options* options, nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_options given = c::settled(options);
        FormFactors factors =
            c::engine_in(engine).form_factors(c::scene_in(scene), c::factor_options_of(given));
        if (given.enforce != 0) enforce(factors);
        return new nusselt_result(std::move(factors));
    });
}

nusselt_status nusselt_sky_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                   const nusselt_options* options, nusselt_result** result) {
    return c::create(result, [&] {
        return new nusselt_result(
            c::engine_in(engine).sky_factors(c::scene_in(scene), c::unenforced_options_of(options)));
    });
}

nusselt_status nusselt_solar_exposure(nusselt_engine* engine, const nusselt_scene* scene,
                                      const nusselt_options* options, const nusselt_solar_options* solar,
                                      nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_solar_options given = c::settled(solar);
        return new nusselt_result(
            solar_exposure(c::engine_in(engine), c::scene_in(scene), c::weather_of(given),
                           c::solar_options_of(c::sampling_options_of(options), given)));
    });
}

nusselt_status nusselt_radiosity(nusselt_engine* engine, const nusselt_scene* scene,
                                 const nusselt_options* options, const nusselt_lighting* lighting,
                                 nusselt_result** result) {
    return c::create(result, [&] {
        return new nusselt_result(c::light_in(c::scene_in(scene), c::sampling_options_of(options),
                                              c::settled(lighting),
                                              detail::Access::state_of(c::engine_in(engine)).options));
    });
}

nusselt_status nusselt_balance_heat(const nusselt_result* factors, const nusselt_conditions* conditions,
                                    nusselt_result** result) {
    return c::create(result, [&] {
        const FormFactors& whole = c::required(factors, "the factors")->factors;
        const nusselt_conditions given = c::settled(conditions);
        return new nusselt_result(
            balance_heat(whole, c::conditions_of(given, whole.rows.size()), c::heat_options_of(given)));
    });
}

nusselt_status nusselt_heat(nusselt_engine* engine, const nusselt_scene* scene,
                            const nusselt_options* options, const nusselt_conditions* conditions,
                            nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_conditions given = c::settled(conditions);
        return new nusselt_result(solve_heat(c::engine_in(engine), c::scene_in(scene),
                                             c::conditions_of(given, given.count),
                                             c::unenforced_options_of(options), c::heat_options_of(given)));
    });
}

nusselt_status nusselt_sensor_grid(const nusselt_scene* scene, const nusselt_grid_options* options,
                                   nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_grid_options given = c::settled(options);
        const GridOptions grid{c::unless_zero(given.spacing).value_or(1), given.offset,
                               c::texts_of(given.on)};
        const FactorOptions rows{.sensors = sensor_grid(c::scene_in(scene), grid)};
        return new nusselt_result(describe_rows(scene->scene, rows), Report{});
    });
}

nusselt_status nusselt_save_map(const nusselt_scene* scene, const nusselt_value_map* map, const char* file) {
    return c::guarded([&] {
        const nusselt_value_map given = c::settled(map);
        ValueMap own{c::scene_in(scene), c::group_by(given.by),
                     c::sensors_of(given.sensors, given.sensor_count)};
        own.values.assign(given.values, c::required(given.values, "values") + given.value_count);
        own.title = given.title == nullptr ? "" : given.title;
        if (given.range != nullptr) own.range = {given.range[0], given.range[1]};
        save(own, c::required(file, "the file"));
    });
}
