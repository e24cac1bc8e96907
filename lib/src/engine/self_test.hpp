#pragma once

#include "job/backend.hpp"

namespace nusselt {

/// Each kind of job runs other code, and so has its own test.
enum class SelfTest { surfaces, sky, contours, shade };

/// Runs a small job whose answer is known in closed form. Throws Fault (unfit) if the engine gets it wrong,
/// and whatever the engine throws.
void self_test(Backend& backend, SelfTest trial, std::size_t batch_divisor);

}  // namespace nusselt
