#pragma once

#include "job/job.hpp"

namespace nusselt::rays {

/// How well floats serve the rows of a job.
struct FloatFitness {
    std::size_t blurred_rows =
        0;  ///< Rounding may move their factors by more than 1e-3, and more than their noise.
    std::size_t lost_rows = 0;  ///< They are hardly larger than the rounding.
    std::size_t rows = 0;

    /// Any real scene has some specks.
    [[nodiscard]] bool is_sound() const { return 10 * blurred_rows <= rows; }
};

FloatFitness float_fitness(const Job& job);

}  // namespace nusselt::rays
