#include "app_support.hpp"
#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "formats/tables/writers.hpp"

namespace nusselt {

namespace {

enum class TableFormat { csv, npz, matrix_market };

TableFormat table_format_of(const std::filesystem::path& file) {
    const std::string extension = io::extension_of(file);
    if (extension == ".csv") return TableFormat::csv;
    if (extension == ".npz") return TableFormat::npz;
    if (extension == ".mtx") return TableFormat::matrix_market;
    io::reject(file, "an output's name must end in .csv, .npz or .mtx");
}

template <typename Factors>
void save_table(const Factors& factors, const std::filesystem::path& file) {
    const TableFormat format = table_format_of(file);
    if (format == TableFormat::npz) return io::write_npz(factors, file);
    io::write_file(file, [&](std::ostream& out) {
        format == TableFormat::csv ? write_csv(factors, out) : io::write_matrix_market(factors.matrix, out);
    });
}

}  // namespace

void save(const FormFactors& factors, const std::filesystem::path& file) {
    if (io::extension_of(file) == ".png") return io::write_heat_map(factors, file);
    save_table(factors, file);
}

void save(const SkyFactors& factors, const std::filesystem::path& file) {
    if (io::extension_of(file) == ".dmx")
        return io::write_file(file,
                              [&](std::ostream& out) { io::write_radiance_matrix(factors.matrix, out); });
    save_table(factors, file);
}

void save(const Radiosities& radiosities, const std::filesystem::path& file) {
    io::write_file(file, [&](std::ostream& out) { write_csv(radiosities, out); });
}

void save(const HeatBalance& balance, const std::filesystem::path& file) {
    io::write_file(file, [&](std::ostream& out) { write_csv(balance, out); });
}

void check_writable(const std::filesystem::path& file) {
    const io::OutputFile trial(file);
}

void discard_unfinished(const std::filesystem::path& file) {
    io::remove_temporaries_of(file);
}

void check_output(const std::filesystem::path& file, std::size_t rows, std::size_t columns) {
    if (file == "-" || table_format_of(file) == TableFormat::csv) io::check_csv_size(rows, columns);
    if (file != "-") check_writable(file);
}

}  // namespace nusselt
