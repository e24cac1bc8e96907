#include "physics/thermal/conditions.hpp"

#include "base/fail.hpp"
#include "geometry/vector.hpp"

#include <unordered_map>

namespace nusselt::thermal {

namespace {

void check_temperature(double kelvin, std::string_view name) {
    constexpr double hottest = 1e9;
    if (!(kelvin >= 0 && kelvin < hottest))
        fail(ErrorCode::bad_input, "the temperature of {} cannot be {} K", name, kelvin);
}

void check_shares(const Condition& condition, const std::string& name) {
    for (const auto& [what, share] : {std::pair("emissivity", condition.emissivity),
                                      {"absorptance", condition.absorptance.value_or(0)}}) {
        if (!(share >= 0 && share <= 1))
            fail(ErrorCode::bad_input, "the {} of {} cannot be {}", what, name, share);
        if (!(condition.specular >= 0 && condition.transmittance >= 0 &&
              share + condition.specular + condition.transmittance <= 1 + 1e-9))
            fail(
                ErrorCode::bad_input,
                "{} cannot absorb {}, mirror {} and pass {}: no share may be negative, and together they may "
                "not exceed 1",
                name, share, condition.specular, condition.transmittance);
    }
}

// A row that stands alone has to radiate all of its flow.
void check_condition(const Condition& condition, const Surface& row, bool stands_alone) {
    if (condition.temperature.has_value() == condition.flow.has_value())
        fail(ErrorCode::bad_input, "{} needs either a temperature or a flow", row.name);
    check_temperature(condition.temperature.value_or(0), row.name);
    if (!condition.flow) return;
    if ((stands_alone && condition.emissivity == 0) || !std::isfinite(*condition.flow))
        fail(ErrorCode::bad_input, "{} cannot have a flow of {} W with an emissivity of {}", row.name,
             *condition.flow, condition.emissivity);
    if (stands_alone && row.area == 0 && *condition.flow != 0)
        fail(ErrorCode::bad_input, "{} has no area for its flow", row.name);
}

void check_nodes(std::span<const Condition> conditions, std::span<const Surface> rows) {
    std::unordered_map<std::uint32_t, std::size_t> fixed_by;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (conditions[row].node != 0 && conditions[row].temperature)
            fixed_by.emplace(conditions[row].node, row);
    }
    for (std::size_t row = 0; row < rows.size() && !fixed_by.empty(); ++row) {
        const auto fixed = fixed_by.find(conditions[row].node);
        if (fixed == fixed_by.end() || conditions[row].flow == 0.0 ||
            conditions[row].temperature == conditions[fixed->second].temperature)
            continue;
        fail(ErrorCode::bad_input,
             "{} is one node with {}, which is at {} K, and so needs that temperature or a flow of 0",
             rows[row].name, rows[fixed->second].name, conditions[fixed->second].temperature.value_or(0));
    }
}

// For each row, whether a link ends on it.
std::vector<bool> check_links(std::span<const Link> links, std::span<const Surface> rows) {
    std::vector<bool> is_linked(rows.size());
    for (const Link& link : links) {
        for (const std::size_t row : {link.row, link.other_row.value_or(link.row)}) {
            if (row >= rows.size())
                fail(ErrorCode::bad_input, "a link ends on row {}, and there are only {}, counted from 0",
                     row, rows.size());
            if (link.conductance > 0) is_linked[row] = true;
        }
        if (!(link.conductance >= 0 && std::isfinite(link.conductance)))
            fail(ErrorCode::bad_input, "a link from {} cannot conduct {} W/K", rows[link.row].name,
                 link.conductance);
        check_temperature(link.temperature, "the end of a link");
    }
    return is_linked;
}

}  // namespace

void check_optics(std::span<const Condition> conditions, std::span<const Surface> rows) {
    if (conditions.size() != rows.size())
        fail(ErrorCode::bad_input, "there are {} conditions for {} rows", conditions.size(), rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) check_shares(conditions[row], rows[row].name);
}

void check_model(std::span<const Condition> conditions, std::span<const Surface> rows,
                 const HeatOptions& options) {
    check_optics(conditions, rows);
    const std::vector<bool> is_linked = check_links(options.links, rows);
    for (std::size_t row = 0; row < rows.size(); ++row)
        check_condition(conditions[row], rows[row], conditions[row].node == 0 && !is_linked[row]);
    check_nodes(conditions, rows);
    if (!(options.metres_per_unit > 0 && std::isfinite(options.metres_per_unit)))
        fail(ErrorCode::bad_input, "a unit cannot be {} m long", options.metres_per_unit);
    check_temperature(options.ambient.value_or(0), "the ambient");
    if (!options.sun_direction) return;
    if (!std::isnormal(glm::length(to_vec(*options.sun_direction))))
        fail(ErrorCode::bad_input, "the direction to the sun must be three numbers that are not all zero");
    if (!(options.sun_flux >= 0 && options.sun_flux < 1e20))
        fail(ErrorCode::bad_input, "the flux of the sun cannot be {} W/m2", options.sun_flux);
}

}  // namespace nusselt::thermal
