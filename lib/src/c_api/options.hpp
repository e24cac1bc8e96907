#pragma once

#include "c_api/boundary.hpp"

namespace nusselt::c {

GroupBy group_by(int number);
std::optional<std::vector<Sensor>> sensors_of(const double* values, std::size_t count);
FactorOptions factor_options_of(const nusselt_options& given);

}  // namespace nusselt::c
