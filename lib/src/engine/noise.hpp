#pragma once

#include "job/task.hpp"

namespace nusselt {

/// Roughly the worst error of any entry in a sampled matrix, if this row is typical of its noisiest. It comes
/// from the row's largest entry and the known rates of convergence, and costs no samples.
double estimate_noise(const Job& job, const Effort& effort, bool is_drawn, const Row& row);

/// The same for a job for shade, of which this is the selected row `number`: the worst error of a sky view
/// factor, or of sun hours as a share of those that the sun is up.
double estimate_shade_noise(const Job& job, std::size_t number, bool is_drawn, const Row& row);

}  // namespace nusselt
