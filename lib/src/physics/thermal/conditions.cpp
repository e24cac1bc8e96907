#include "physics/thermal/conditions.hpp"

#include "base/fail.hpp"

#include <cmath>

namespace nusselt::thermal {

void check_condition(const Condition& condition, const std::string& name) {
    constexpr double hottest = 1e9;
    if (condition.temperature.has_value() == condition.flow.has_value())
        fail(ErrorCode::bad_input, "{} needs either a temperature or a flow", name);
    if (!(condition.emissivity >= 0 && condition.emissivity <= 1))
        fail(ErrorCode::bad_input, "the emissivity of {} cannot be {}", name, condition.emissivity);
    if (condition.flow && (condition.emissivity == 0 || !std::isfinite(*condition.flow)))
        fail(ErrorCode::bad_input, "{} cannot have a flow of {} W with an emissivity of {}", name,
             *condition.flow, condition.emissivity);
    if (!(condition.temperature.value_or(0) >= 0 && condition.temperature.value_or(0) < hottest))
        fail(ErrorCode::bad_input, "the temperature of {} cannot be {} K", name, *condition.temperature);

    if (!(condition.specular >= 0 && condition.transmittance >= 0 &&
          condition.emissivity + condition.specular + condition.transmittance <= 1 + 1e-9))
        fail(ErrorCode::bad_input,
             "{} cannot emit {}, mirror {} and pass {}: no share may be negative, and together they may not "
             "exceed 1",
             name, condition.emissivity, condition.specular, condition.transmittance);
}

void check_conditions(std::span<const Condition> conditions, std::span<const Surface> rows) {
    if (conditions.size() != rows.size())
        fail(ErrorCode::bad_input, "there are {} conditions for {} rows", conditions.size(), rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        check_condition(conditions[row], rows[row].name);
        if (rows[row].area == 0 && conditions[row].flow.value_or(0) != 0)
            fail(ErrorCode::bad_input, "{} has no area for its flow", rows[row].name);
    }
}

}  // namespace nusselt::thermal
