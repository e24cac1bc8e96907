// Form factors by a method that the library does not use. From each point, the scene is cut by a plane, and
// what is seen within that plane is found exactly. All is in double precision, with no tree.
#pragma once

#include "job/job.hpp"

namespace nusselt::test {

struct ReferenceRow {
    std::vector<double> slots;  ///< The columns, then `backface`, `blocked` and `escaped`.
    double error;               ///< Three standard errors of the worst.
};

/// It works until its error is under `accuracy`, or has taken 16 million planes. The job has no sensors and
/// no sky.
ReferenceRow sliced_row(const Job& job, std::size_t row, double accuracy);

}  // namespace nusselt::test
