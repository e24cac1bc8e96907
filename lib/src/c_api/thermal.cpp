#include "c_api/options.hpp"
#include "c_api/result.hpp"

#include <cmath>

namespace nusselt::c {

namespace {

std::vector<Condition> conditions_of(const nusselt_conditions& given, std::size_t count) {
    std::vector<Condition> conditions;
    for (std::size_t row = 0; row < count; ++row) {
        const auto known = [row](const double* values) {
            return values == nullptr || std::isnan(values[row]) ? std::nullopt : std::optional(values[row]);
        };
        conditions.push_back({required(given.emissivities, "emissivities")[row], known(given.temperatures),
                              known(given.flows), known(given.specular).value_or(0),
                              known(given.transmittances).value_or(0), known(given.absorptances),
                              given.nodes == nullptr ? 0 : given.nodes[row]});
    }
    return conditions;
}

HeatOptions heat_options_of(const nusselt_conditions& given) {
    HeatOptions options{unless_zero(given.ambient), unless_zero(given.metres_per_unit).value_or(1)};
    for (std::size_t i = 0; i < given.link_count; ++i) {
        const nusselt_link& link = required(given.links, "links")[i];
        options.links.push_back({link.row, {}, link.conductance, link.temperature});
        if (link.other_row >= 0) options.links.back().other_row = link.other_row;
    }
    if (given.sun_direction != nullptr) options.sun_direction = triple(given.sun_direction);
    if (given.sun_flux != nullptr) options.sun_flux = *given.sun_flux;
    return options;
}

// From the arrays, or from the files, whose warnings the report has to get.
struct GivenModel : ThermalModel {
    GivenModel(const nusselt_conditions& given, const Scene& scene, const FactorOptions& options,
               bool is_for_exchange) {
        if (given.surfaces_file == nullptr) {
            if (given.links_file != nullptr) fail(ErrorCode::bad_input, "a links file needs a surfaces file");
            conditions = conditions_of(given, given.count);
            return;
        }
        if (given.count != 0)
            fail(ErrorCode::bad_input, "give a surfaces file or values for the rows, not both");
        const auto note = [&](const std::string& warning) {
            warnings.push_back(warning);
            if (options.warn) options.warn(warning);
        };
        ThermalModel::operator=(
            read_thermal_model({given.surfaces_file, given.links_file == nullptr ? "" : given.links_file,
                                unless_zero(given.metres_per_unit).value_or(1), is_for_exchange, note},
                               scene, options.by));
    }

    template <typename Result>
    [[nodiscard]] nusselt_result* hand_over(Result result) const {
        result.report.warnings.insert(result.report.warnings.end(), warnings.begin(), warnings.end());
        return new nusselt_result(std::move(result));
    }

    std::vector<std::string> warnings;
};

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_balance_heat(const nusselt_result* factors, const nusselt_conditions* conditions,
                                    nusselt_result** result) {
    return c::create(result, [&] {
        const FormFactors& whole = c::required(factors, "the factors")->factors;
        const nusselt_conditions given = c::settled(conditions);
        if (given.surfaces_file != nullptr || given.links_file != nullptr)
            fail(ErrorCode::bad_input, "files of surfaces and links need the scene; use nusselt_heat()");
        return new nusselt_result(
            balance_heat(whole, c::conditions_of(given, whole.rows.size()), c::heat_options_of(given)));
    });
}

nusselt_status nusselt_heat(nusselt_engine* engine, const nusselt_scene* scene,
                            const nusselt_options* options, const nusselt_conditions* conditions,
                            nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_conditions given = c::settled(conditions);
        const FactorOptions factor_options = c::unenforced_options_of(options);
        const c::GivenModel model(given, c::scene_in(scene), factor_options, false);
        HeatOptions heat_options = c::heat_options_of(given);
        heat_options.links.insert(heat_options.links.end(), model.links.begin(), model.links.end());
        return model.hand_over(solve_heat(c::engine_in(engine), c::scene_in(scene), model.conditions,
                                          factor_options, heat_options));
    });
}

nusselt_status nusselt_exchange_factors(nusselt_engine* engine, const nusselt_scene* scene,
                                        const nusselt_options* options, const nusselt_conditions* conditions,
                                        nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_options given = c::settled(options);
        const FactorOptions factor_options = c::factor_options_of(given);
        const c::GivenModel model(c::settled(conditions), c::scene_in(scene), factor_options, true);
        return model.hand_over(exchange_factors(c::engine_in(engine), c::scene_in(scene), model.conditions,
                                                factor_options, given.enforce != 0));
    });
}

nusselt_status nusselt_save_for_solver(const nusselt_matrix* matrix, const nusselt_scene* scene, int by,
                                       const char* file, const char* calculix_version) {
    return c::guarded([&] {
        const std::span starts(c::required(c::required(matrix, "the matrix")->row_starts, "row_starts"),
                               matrix->row_count + 1);
        SparseMatrix own{matrix->column_count, {starts.begin(), starts.end()}};
        if (starts.back() > 0) {
            own.columns.assign(matrix->columns, c::required(matrix->columns, "columns") + starts.back());
            own.values.assign(matrix->values, c::required(matrix->values, "values") + starts.back());
        }
        const std::filesystem::path name = c::required(file, "the file");
        calculix_version == nullptr
            ? save_for_solver(own, c::scene_in(scene), c::group_by(by), name)
            : save_for_solver(own, c::scene_in(scene), c::group_by(by), name, calculix_version);
    });
}
