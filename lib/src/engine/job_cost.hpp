// What jobs are expected to take. The figures come from the benchmarks named auto/* and solar/*.
#pragma once

#include "job/task.hpp"

namespace nusselt {

/// Seconds on one ordinary core. A path's speed is how many of these it does in a second. All rows count,
/// selected or not, so that all who share a job choose alike.
double core_seconds(const Job& job);
/// The same for only the rows of a task.
double core_seconds(const Task& task);
/// The same for a job with a tolerance, if it is integrated pair by pair instead of traced.
double core_seconds_by_pairs(const Job& job);

double shade_seconds_by_gpu_rays(const Job& job);
double shade_seconds_by_drawing(const Job& job);

}  // namespace nusselt
