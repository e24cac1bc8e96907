#pragma once

#include "physics/radiosity/model.hpp"

namespace nusselt::radiosity {

/// Is called before each bounce. It may call its argument, which puts the light so far in the solution.
using StillWatch = std::function<void(const std::function<void()>&)>;

/// Fills in a solution that has its model and its lighting.
void solve_still(detail::SolutionData& data, Exchange& exchange, double residual,
                 const StillWatch& before_each);

}  // namespace nusselt::radiosity
