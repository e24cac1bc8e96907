#include <nusselt/results.hpp>

#include "base/fail.hpp"

#include <algorithm>

namespace nusselt {

double SparseMatrix::at(std::size_t row, std::size_t column) const {
    if (row >= row_count() || column >= column_count) {
        fail(ErrorCode::bad_input, "entry ({}, {}) is outside a matrix of {} x {}", row, column, row_count(),
             column_count);
    }
    const auto stored = std::span(columns).subspan(row_starts[row], row_starts[row + 1] - row_starts[row]);
    const auto found = std::lower_bound(stored.begin(), stored.end(), column);
    return found != stored.end() && *found == column ? values[row_starts[row] + (found - stored.begin())] : 0;
}

}  // namespace nusselt
