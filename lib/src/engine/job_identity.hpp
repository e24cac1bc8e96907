#pragma once

#include "engine/checkpoint.hpp"
#include "job/job.hpp"

namespace nusselt {

/// All that the rows of a job depend on. It is taken from what the caller gave, not from what was made of
/// that, so it is the same in every release.
io::Settings identity_of(const Job& job, EngineKind engine);

}  // namespace nusselt
