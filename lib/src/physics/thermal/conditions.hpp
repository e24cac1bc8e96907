#pragma once

#include <nusselt/thermal.hpp>

#include <algorithm>
#include <cmath>

namespace nusselt::thermal {

constexpr double stefan_boltzmann = 5.670374419e-8;

/// It keeps the sign, so that an iteration may pass below 0 K.
inline double black_body(double kelvin) {
    return std::copysign(stefan_boltzmann * std::pow(kelvin, 4), kelvin);
}
inline double kelvin_of(double black) {
    return std::copysign(std::pow(std::abs(black) / stefan_boltzmann, 0.25), black);
}

/// These throw Error (bad_input). The first looks only at what each row does with radiation.
void check_optics(std::span<const Condition> conditions, std::span<const Surface> rows);
void check_model(std::span<const Condition> conditions, std::span<const Surface> rows,
                 const HeatOptions& options);

inline bool is_specular(const Condition& condition) {
    return condition.specular != 0 || condition.transmittance != 0;
}

/// The share of what arrives that is neither mirrored nor passed.
inline double stopped_by(const Condition& condition) {
    const double rest = 1 - condition.specular - condition.transmittance;
    return std::max({rest < 1e-9 ? 0 : rest, condition.emissivity, condition.absorptance.value_or(0)});
}

/// An emissivity or an absorptance, as a share of what stops.
inline double of_stopped(double share, const Condition& condition) {
    return share > 0 ? share / stopped_by(condition) : 0;
}

}  // namespace nusselt::thermal
