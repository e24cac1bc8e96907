// Radiance's matrices hold irradiance for each unit of radiance, in three colours.
#include "formats/tables/writers.hpp"

#include <fmt/core.h>

#include <numbers>

namespace nusselt::io {

void write_radiance_header(std::size_t rows, std::size_t columns, std::ostream& out) {
    out << fmt::format(
        "#?RADIANCE\nSOFTWARE= Nusselt\nNROWS={}\nNCOLS={}\nNCOMP=3\nBigEndian=0\nFORMAT=float\n\n", rows,
        columns);
}

void write_radiance_row(std::span<const double> factors, std::ostream& out) {
    std::vector<float> colours;
    for (const double factor : factors)
        colours.insert(colours.end(), 3, static_cast<float>(std::numbers::pi * factor));
    out.write(reinterpret_cast<const char*>(colours.data()),
              static_cast<std::streamsize>(colours.size() * sizeof(float)));
}

void write_radiance_matrix(const SparseMatrix& matrix, std::ostream& out) {
    write_radiance_header(matrix.row_count(), matrix.column_count, out);
    for (std::size_t row = 0; row < matrix.row_count() && out; ++row) {
        std::vector<double> factors(matrix.column_count);
        for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i)
            factors.at(matrix.columns[i]) = matrix.values[i];
        write_radiance_row(factors, out);
    }
}

}  // namespace nusselt::io
