#pragma once

#include <nusselt/files.hpp>
#include <nusselt/thermal.hpp>

namespace nusselt::io {

void write_npz(const FormFactors& factors, const std::filesystem::path& file);
void write_npz(const SkyFactors& factors, const std::filesystem::path& file);
void write_heat_map(const FormFactors& factors, const std::filesystem::path& file);
void write_matrix_market(const SparseMatrix& matrix, std::ostream& out);
void write_radiance_matrix(const SparseMatrix& matrix, std::ostream& out);

struct HeatColumn {
    std::string_view heading;
    std::span<const double> values;
};
/// Those that only links or the sun bring.
std::vector<HeatColumn> optional_columns_of(const HeatBalance& balance);

std::string report_json(const Report& report);

// Parts of those, for rows that are written as they come.

class NpzWriter;
/// All that scipy.sparse.load_npz wants but the entries, and what stands behind each row.
void add_table_frame(NpzWriter& npz, std::size_t column_count, std::span<const std::size_t> row_starts,
                     std::span<const Surface> rows);

std::string matrix_market_header(std::size_t rows, std::size_t columns, std::size_t entries);
std::string matrix_market_lines(std::size_t row, std::span<const std::uint32_t> columns,
                                std::span<const double> values);

void write_radiance_header(std::size_t rows, std::size_t columns, std::ostream& out);
void write_radiance_row(std::span<const double> factors, std::ostream& out);

std::string csv_text(const std::string& name);
constexpr std::string_view sky_csv_header = "name,area,sky_view_factor,x,y,z,nx,ny,nz";
std::string sky_csv_cells(const Surface& row, double sky_view_factor);

/// Throws Error (bad_input) if a dense table of this size is too large to be useful.
void check_csv_size(std::size_t rows, std::size_t columns);

}  // namespace nusselt::io
