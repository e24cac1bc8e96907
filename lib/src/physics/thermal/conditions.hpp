#pragma once

#include <nusselt/thermal.hpp>

namespace nusselt::thermal {

/// Throws Error (bad_input) unless there is a sound condition for each row.
void check_conditions(std::span<const Condition> conditions, std::span<const Surface> rows);
void check_condition(const Condition& condition, const std::string& name);

inline bool is_specular(const Condition& condition) {
    return condition.specular != 0 || condition.transmittance != 0;
}

/// The share of what arrives that is neither mirrored nor passed.
inline double stopped_by(const Condition& condition) {
    const double rest = 1 - condition.specular - condition.transmittance;
    return std::max(rest < 1e-9 ? 0 : rest, condition.emissivity);
}

}  // namespace nusselt::thermal
