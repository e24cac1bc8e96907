#pragma once

#include "c_api/boundary.hpp"

namespace nusselt::c {

GroupBy group_by(int number);
std::optional<std::vector<Sensor>> sensors_of(const double* values, std::size_t count);
FactorOptions factor_options_of(const nusselt_options& given);
/// For work that has no use for enforcement.
FactorOptions unenforced_options_of(const nusselt_options* pointer);
/// For work that has no use for a tolerance either.
FactorOptions sampling_options_of(const nusselt_options* pointer);

}  // namespace nusselt::c
