// CSV and Matrix Market. Numbers get the fewest digits that read back exactly.
#include "base/fail.hpp"
#include "formats/tables/writers.hpp"
#include "formats/text/cell_text.hpp"

#include <fmt/format.h>

#include <ostream>

namespace nusselt {

namespace {

using io::csv_text;

// What a spreadsheet can show.
constexpr std::size_t max_csv_columns = 16384 - 5;
constexpr std::size_t max_csv_cells = 100'000'000;

void require_sizes(bool agree) {
    if (!agree) fail(ErrorCode::bad_input, "the parts of the result differ in size");
}

}  // namespace

std::string io::csv_text(const std::string& name) {
    std::string text = guard_formulas(name);
    if (text.find_first_of(",;\t|\"\r\n") == std::string::npos && !text.starts_with(' ') &&
        !text.ends_with(' '))
        return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::string io::sky_csv_cells(const Surface& row, double sky_view_factor) {
    return fmt::format("{},{},{},{},{}", csv_text(row.name), row.area, sky_view_factor,
                       fmt::join(row.centroid, ","), fmt::join(row.normal, ","));
}

void io::check_csv_size(std::size_t rows, std::size_t columns) {
    // A narrow table is of use however long it is.
    if (columns <= max_csv_columns && (columns < 100 || rows * columns <= max_csv_cells)) return;
    fail(ErrorCode::bad_input,
         "a CSV of {} x {} factors is too large to be useful; write a sparse .npz or .mtx, or merge by "
         "object or material",
         rows, columns);
}

void write_csv(const FormFactors& factors, std::ostream& out) {
    const SparseMatrix& matrix = factors.matrix;
    const std::size_t rows = matrix.row_count();
    require_sizes(factors.rows.size() == rows && factors.escaped.size() == rows &&
                  factors.backface.size() == rows &&
                  (factors.blocked.empty() || factors.blocked.size() == rows));
    io::check_csv_size(rows, matrix.column_count);
    out << "name,area";
    for (const std::string& name : factors.column_names) out << ',' << csv_text(name);
    for (std::size_t column = factors.column_names.size(); column < matrix.column_count; ++column)
        out << ',' << column;
    out << ",escaped,backface" << (factors.blocked.empty() ? "\n" : ",blocked\n");

    std::string line;
    for (std::size_t row = 0; row < rows && out; ++row) {
        line = fmt::format("{},{}", csv_text(factors.rows[row].name), factors.rows[row].area);
        std::size_t entry = matrix.row_starts[row];
        for (std::size_t column = 0; column < matrix.column_count; ++column) {
            if (entry < matrix.row_starts[row + 1] && matrix.columns[entry] == column) {
                fmt::format_to(std::back_inserter(line), ",{}", matrix.values[entry++]);
            } else {
                line += ",0";
            }
        }
        line += fmt::format(",{},{}", factors.escaped[row], factors.backface[row]);
        if (!factors.blocked.empty()) line += fmt::format(",{}", factors.blocked[row]);
        out << line << '\n';
    }
}

void write_csv(const SkyFactors& factors, std::ostream& out) {
    require_sizes(factors.sky_view_factors.size() == factors.rows.size());
    out << io::sky_csv_header << '\n';
    for (std::size_t i = 0; i < factors.rows.size() && out; ++i)
        out << io::sky_csv_cells(factors.rows[i], factors.sky_view_factors[i]) << '\n';
}

void write_csv(const Radiosities& radiosities, std::ostream& out) {
    require_sizes(radiosities.values.size() == radiosities.rows.size());
    out << "name,area,r,g,b\n";
    for (std::size_t i = 0; i < radiosities.rows.size() && out; ++i) {
        const Surface& row = radiosities.rows[i];
        out << fmt::format("{},{},{}\n", csv_text(row.name), row.area, fmt::join(radiosities.values[i], ","));
    }
}

void write_csv(const HeatBalance& balance, std::ostream& out) {
    require_sizes(balance.conditions.size() == balance.rows.size());
    const std::vector<io::HeatColumn> more = io::optional_columns_of(balance);
    out << "name,area,emissivity,temperature_k,flow_w,flux_w_m2";
    for (const auto& [heading, values] : more) out << ',' << heading;
    out << '\n';
    for (std::size_t i = 0; i < balance.rows.size() && out; ++i) {
        const Surface& row = balance.rows[i];
        const Condition& found = balance.conditions[i];
        const double flow = found.flow.value_or(0);
        out << fmt::format("{},{},{},{},{},{}", csv_text(row.name), row.area, found.emissivity,
                           found.temperature.value_or(0), flow, row.area > 0 ? flow / row.area : 0);
        for (const auto& [heading, values] : more) out << fmt::format(",{}", values[i]);
        out << '\n';
    }
}

std::vector<io::HeatColumn> io::optional_columns_of(const HeatBalance& balance) {
    std::vector<HeatColumn> columns{{"conducted_w", balance.conducted},
                                    {"sunlight_w", balance.absorbed_sunlight}};
    std::erase_if(columns, [](const HeatColumn& column) { return column.values.empty(); });
    for (const HeatColumn& column : columns) require_sizes(column.values.size() == balance.rows.size());
    return columns;
}

std::string io::matrix_market_header(std::size_t rows, std::size_t columns, std::size_t entries) {
    return fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", rows, columns, entries);
}

std::string io::matrix_market_lines(std::size_t row, std::span<const std::uint32_t> columns,
                                    std::span<const double> values) {
    std::string lines;
    for (std::size_t i = 0; i < columns.size(); ++i)
        fmt::format_to(std::back_inserter(lines), "{} {} {}\n", row + 1, columns[i] + 1, values[i]);
    return lines;
}

void io::write_matrix_market(const SparseMatrix& matrix, std::ostream& out) {
    out << matrix_market_header(matrix.row_count(), matrix.column_count, matrix.values.size());
    for (std::size_t row = 0; row < matrix.row_count() && out; ++row) {
        const std::size_t start = matrix.row_starts[row];
        const std::size_t count = matrix.row_starts[row + 1] - start;
        out << matrix_market_lines(row, std::span(matrix.columns).subspan(start, count),
                                   std::span(matrix.values).subspan(start, count));
    }
}

}  // namespace nusselt
