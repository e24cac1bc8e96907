#pragma once

#include "base/fail.hpp"

#include <nusselt/results.hpp>

#include <algorithm>

namespace nusselt::thermal {

/// Throws Error (bad_input) unless the rows and the columns are the same surfaces.
inline void require_whole(const FormFactors& factors, std::string_view purpose) {
    const std::size_t size = factors.matrix.row_count();
    const bool sizes_agree = factors.matrix.column_count == size && factors.rows.size() == size &&
                             factors.escaped.size() == size && factors.backface.size() == size &&
                             (factors.blocked.empty() || factors.blocked.size() == size);
    const auto is_same = [](const std::string& column, const Surface& row) { return column == row.name; };
    // A list of rows, which may be in any order, comes without names for the columns.
    const bool is_listed = factors.column_names.empty() && !factors.report.engine.empty();
    if (sizes_agree && !is_listed &&
        std::equal(factors.column_names.begin(), factors.column_names.end(), factors.rows.begin(), is_same))
        return;
    fail(ErrorCode::bad_input,
         "{} needs the whole matrix of surfaces: no sensors, no range or list of rows and no dome", purpose);
}

/// All of a row that reaches no column.
inline double loss_of(const FormFactors& factors, std::size_t row) {
    return factors.escaped[row] + factors.backface[row] +
           (factors.blocked.empty() ? 0 : factors.blocked[row]);
}

inline void scale_loss(FormFactors& factors, std::size_t row, double scale) {
    factors.escaped[row] *= scale;
    factors.backface[row] *= scale;
    if (!factors.blocked.empty()) factors.blocked[row] *= scale;
}

/// Calls `visit(column, factor)` for what a row stores.
template <typename Visit>
void for_entries(const SparseMatrix& matrix, std::size_t row, const Visit& visit) {
    for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i)
        visit(matrix.columns[i], matrix.values[i]);
}

}  // namespace nusselt::thermal
