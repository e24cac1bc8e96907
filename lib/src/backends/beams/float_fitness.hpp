#pragma once

#include "job/job.hpp"

namespace nusselt::rays {

/// How well floats serve the rows of a job.
struct FloatFitness {
    /// Rounding may move their factors by more than half the tolerance; without one, by more than 1e-3 and
    /// their noise.
    std::size_t blurred_rows = 0;
    std::size_t lost_rows = 0;  ///< They are hardly larger than the rounding, or each of them matters.
    std::size_t rows = 0;

    /// Any real scene has some specks.
    [[nodiscard]] bool is_sound() const { return 10 * blurred_rows <= rows; }
};

FloatFitness float_fitness(const Job& job);

/// How far the rounding of floats may move an entry of a row, in a job with a tolerance.
double rounding_error(const Job& job, std::size_t whole_row);

}  // namespace nusselt::rays
