// Elmer's ViewFactors.dat, as text: for each row the number of its entries, and then those.
#include "formats/solvers/writers.hpp"

#include <fmt/core.h>

#include <ostream>

namespace nusselt::io {

void write_elmer_factors(const SparseMatrix& matrix, std::ostream& out) {
    for (std::size_t row = 0; row < matrix.row_count() && out; ++row) {
        out << matrix.row_starts[row + 1] - matrix.row_starts[row] << '\n';
        for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i)
            out << fmt::format("{} {} {}\n", row + 1, matrix.columns[i] + 1, matrix.values[i]);
    }
}

}  // namespace nusselt::io
