#pragma once

#include "job/backend.hpp"

namespace nusselt {

/// Runs a small job whose answer is known in closed form. Throws Fault (unfit) if the engine gets it wrong,
/// and whatever the engine throws.
void self_test(Backend& backend, JobKind kind, std::size_t batch_divisor);

}  // namespace nusselt
