// Form factors by a method that the library does not use. The scene is cut by planes through lines on the
// emitter, and what a whole line sees within its plane is found exactly. All is in double precision, with no
// tree.
#pragma once

#include "job/job.hpp"

namespace nusselt::test {

struct ReferenceRow {
    std::vector<double> slots;  ///< The columns, then `backface`, `blocked` and `escaped`.
    double error;               ///< Three standard errors of the worst.
};

/// It works until its error is under `accuracy`. The job has no sensors and
/// no sky.
ReferenceRow sliced_row(const Job& job, std::size_t row, double accuracy);

}  // namespace nusselt::test
