#pragma once

#include "physics/thermal/whole_matrix.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace nusselt::thermal {

using SystemMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor, Eigen::Index>;

/// The identity, plus `entry(row, column, value)` for what a square matrix stores.
template <typename Entry>
SystemMatrix identity_plus(const SparseMatrix& matrix, const Entry& entry) {
    const auto size = static_cast<Eigen::Index>(matrix.row_count());
    SystemMatrix system(size, size);
    system.reserve(static_cast<Eigen::Index>(matrix.values.size()) + size);
    for (Eigen::Index row = 0; row < size; ++row) {
        system.startVec(row);
        bool has_diagonal = false;
        for_entries(matrix, row, [&](std::uint32_t column, double value) {
            if (column > row && !has_diagonal) system.insertBack(row, row) = 1;
            has_diagonal |= column >= row;
            system.insertBack(row, column) = (column == row ? 1 : 0) + entry(row, column, value);
        });
        if (!has_diagonal) system.insertBack(row, row) = 1;
    }
    system.finalize();
    return system;
}

}  // namespace nusselt::thermal
