#pragma once

#include <nusselt/files.hpp>
#include <nusselt/thermal.hpp>

namespace nusselt::io {

void write_npz(const FormFactors& factors, const std::filesystem::path& file);
void write_npz(const SkyFactors& factors, const std::filesystem::path& file);
void write_heat_map(const FormFactors& factors, const std::filesystem::path& file);
void write_matrix_market(const SparseMatrix& matrix, std::ostream& out);

/// Throws Error (bad_input) if a dense table of this size is too large to be useful.
void check_csv_size(std::size_t rows, std::size_t columns);

}  // namespace nusselt::io
