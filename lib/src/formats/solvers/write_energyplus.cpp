// EnergyPlus's user view factors. It wants every pair of the zone's surfaces.
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "formats/solvers/writers.hpp"

#include <ostream>

namespace nusselt::io {

void check_idf(const std::filesystem::path& file, std::span<const Surface> rows) {
    constexpr std::size_t max_surfaces = 2000;
    if (rows.size() > max_surfaces)
        reject(file, "a zone may have {} surfaces, not {}; merge rows with --by object", max_surfaces,
               rows.size());
    const auto check = [&](const std::string& name) {
        if (name.find_first_of(",;!\r\n") != std::string::npos)
            reject(file, "EnergyPlus cannot read the name {}, for its comma, semicolon or exclamation mark",
                   excerpt(name));
    };
    check(file.stem().string());
    for (const Surface& row : rows) check(row.name);
}

void write_idf(const SparseMatrix& matrix, std::span<const Surface> rows, std::string_view zone,
               std::ostream& out) {
    out << "ZoneProperty:UserViewFactors:BySurfaceName,\n    " << zone;
    for (std::size_t row = 0; row < rows.size() && out; ++row) {
        for (std::size_t column = 0; column < rows.size(); ++column)
            out << fmt::format(",\n    {}, {}, {}", rows[row].name, rows[column].name,
                               std::min(matrix.at(row, column), 1.0));
    }
    out << ";\n";
}

}  // namespace nusselt::io
