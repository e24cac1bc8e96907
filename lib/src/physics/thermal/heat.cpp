// The net radiation method. A surface's radiosity J is its source plus a share of what falls on it: 1 - ε of
// it where the temperature is given, and all of it where the flow is.
#include <nusselt/thermal.hpp>

#include "physics/thermal/system_matrix.hpp"

namespace nusselt {

using namespace thermal;

namespace {

constexpr double stefan_boltzmann = 5.670374419e-8;
constexpr double hottest = 1e9;

double black_body(double kelvin) {
    return stefan_boltzmann * std::pow(kelvin, 4);
}

void check_condition(const Condition& condition, const std::string& name) {
    if (condition.temperature.has_value() == condition.flow.has_value())
        fail(ErrorCode::bad_input, "{} needs either a temperature or a flow", name);
    if (!(condition.emissivity >= 0 && condition.emissivity <= 1))
        fail(ErrorCode::bad_input, "the emissivity of {} cannot be {}", name, condition.emissivity);
    if (condition.flow && (condition.emissivity == 0 || !std::isfinite(*condition.flow)))
        fail(ErrorCode::bad_input, "{} cannot have a flow of {} W with an emissivity of {}", name,
             *condition.flow, condition.emissivity);
    if (!(condition.temperature.value_or(0) >= 0 && condition.temperature.value_or(0) < hottest))
        fail(ErrorCode::bad_input, "the temperature of {} cannot be {} K", name, *condition.temperature);
}

// Flows alone fix no temperature: each surface must see, at some remove, one that is given or the ambient.
void require_anchors(const FormFactors& factors, std::span<const Condition> conditions) {
    std::vector<bool> is_anchored(conditions.size());
    for (std::size_t row = 0; row < conditions.size(); ++row)
        is_anchored[row] = (conditions[row].temperature && conditions[row].emissivity > 0) ||
                           loss_of(factors, row) > 1e-6 || factors.rows[row].area == 0;
    for (bool spreads = true; std::exchange(spreads, false);) {
        for (std::size_t row = 0; row < conditions.size(); ++row) {
            if (is_anchored[row]) continue;
            for_entries(factors.matrix, row, [&](std::uint32_t column, double /*factor*/) {
                is_anchored[row] = is_anchored[row] || is_anchored[column];
            });
            spreads |= is_anchored[row];
        }
    }
    const auto adrift = std::find(is_anchored.begin(), is_anchored.end(), false);
    if (adrift == is_anchored.end()) return;
    fail(ErrorCode::bad_input, "{} is in an enclosure where no surface has a temperature; give one",
         factors.rows[adrift - is_anchored.begin()].name);
}

Eigen::VectorXd solve_radiosities(const FormFactors& factors, const HeatBalance& given, double ambient) {
    const auto size = static_cast<Eigen::Index>(given.rows.size());
    std::vector<double> passed_on(size);
    Eigen::VectorXd sources(size);
    for (Eigen::Index row = 0; row < size; ++row) {
        const auto& [emissivity, temperature, flow] = given.conditions[row];
        const double area = given.rows[row].area;
        passed_on[row] = temperature ? 1 - emissivity : 1;
        const double flux = area > 0 ? flow.value_or(0) / area : 0;
        sources[row] = (temperature ? emissivity * black_body(*temperature) : flux) +
                       passed_on[row] * loss_of(factors, row) * ambient;
    }
    const SystemMatrix system = identity_plus(
        factors.matrix,
        [&](std::size_t row, std::uint32_t /*column*/, double factor) { return -passed_on[row] * factor; });
    Eigen::BiCGSTAB<SystemMatrix> solver(system);
    solver.setTolerance(1e-14).setMaxIterations(5000);
    Eigen::VectorXd radiosities = solver.solve(sources);
    if (!((system * radiosities - sources).norm() <= 1e-9 * sources.norm()))
        fail(ErrorCode::bad_input,
             "the heat balance does not converge; the surfaces of given temperature are all but hidden from "
             "the rest");
    return radiosities;
}

}  // namespace

HeatBalance balance_heat(const FormFactors& factors, std::span<const Condition> conditions,
                         const HeatOptions& options) {
    require_whole(factors, "a heat balance");
    if (conditions.size() != factors.rows.size())
        fail(ErrorCode::bad_input, "there are {} conditions for {} rows", conditions.size(),
             factors.rows.size());
    if (!(options.metres_per_unit > 0 && std::isfinite(options.metres_per_unit)))
        fail(ErrorCode::bad_input, "a unit cannot be {} m long", options.metres_per_unit);
    check_condition({.temperature = options.ambient.value_or(0)}, "the ambient");
    HeatBalance balance{factors.rows, {conditions.begin(), conditions.end()}, 0, factors.report};
    for (std::size_t row = 0; row < conditions.size(); ++row) {
        check_condition(conditions[row], factors.rows[row].name);
        if (factors.rows[row].area == 0 && conditions[row].flow.value_or(0) != 0)
            fail(ErrorCode::bad_input, "{} has no area for its flow", factors.rows[row].name);
        balance.rows[row].area *= options.metres_per_unit * options.metres_per_unit;
    }
    require_anchors(factors, conditions);

    const double ambient = black_body(options.ambient.value_or(0));
    const Eigen::VectorXd radiosities = solve_radiosities(factors, balance, ambient);
    double max_loss = 0;
    for (Eigen::Index row = 0; row < radiosities.size(); ++row) {
        auto& [emissivity, temperature, flow] = balance.conditions[row];
        const double area = balance.rows[row].area;
        double falling = loss_of(factors, row) * ambient;
        for_entries(factors.matrix, row,
                    [&](std::uint32_t column, double factor) { falling += factor * radiosities[column]; });
        balance.flow_to_ambient += area * loss_of(factors, row) * (radiosities[row] - ambient);
        max_loss = std::max(max_loss, loss_of(factors, row));
        if (temperature) {
            flow = area * emissivity * (black_body(*temperature) - falling);
            continue;
        }
        const double black = falling + (area > 0 ? *flow / (area * emissivity) : 0);
        if (black < -1e-9 * std::abs(falling))
            fail(ErrorCode::bad_input,
                 "{} would have to be below 0 K; the given flows absorb more radiation than reaches them",
                 balance.rows[row].name);
        temperature = std::pow(std::max(black, 0.0) / stefan_boltzmann, 0.25);
    }
    if (!options.ambient && max_loss > 1e-3)
        balance.report.warnings.push_back(
            fmt::format("up to {:.3f} of the radiation of a row reaches no surface, and goes to an ambient "
                        "of 0 K; --ambient sets that",
                        max_loss));
    return balance;
}

}  // namespace nusselt
