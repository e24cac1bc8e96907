#include "c_api/options.hpp"
#include "c_api/result.hpp"
#include "engine/engine_state.hpp"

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

nusselt_status nusselt_for_each_row(nusselt_engine* engine, const nusselt_scene* scene,
                                    const nusselt_options* options,
                                    int (*take)(const nusselt_row* row, void* user),
                                    nusselt_result** result) {
    return c::create(result, [&] {
        if (take == nullptr) fail(ErrorCode::bad_input, "the function that takes the rows is NULL");
        void* const user = c::settled(options).user;
        const auto pass_on = [&](const Row& row) {
            const nusselt_row shown{row.index,   row.columns.size(), row.columns.data(), row.factors.data(),
                                    row.escaped, row.backface,       row.blocked};
            if (take(&shown, user) != 0) fail(ErrorCode::cancelled, "stopped on request");
        };
        return new nusselt_result(std::vector<Surface>(),
                                  c::engine_in(engine).for_each_row(c::scene_in(scene), pass_on,
                                                                    c::unenforced_options_of(options)));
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
        own.grids = c::texts_of(given.grids);
        save(own, c::required(file, "the file"));
    });
}
