// What viewFactorsGen of openfoam.com writes, for one process and with no agglomeration.
#include "base/output_file.hpp"
#include "formats/solvers/writers.hpp"

#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <numeric>

namespace nusselt::io {

namespace {

template <typename Value>
std::string foam_list(std::span<const Value> values) {
    return fmt::format("{}({})\n", values.size(), fmt::join(values, " "));
}

std::string identity_list(std::size_t size) {
    std::vector<std::size_t> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    return foam_list<std::size_t>(numbers);
}

template <typename Value>
void write_foam_rows(const SparseMatrix& matrix, std::span<const Value> entries, std::ostream& out) {
    out << matrix.row_count() << "\n(\n";
    for (std::size_t row = 0; row < matrix.row_count() && out; ++row)
        out << foam_list(
            entries.subspan(matrix.row_starts[row], matrix.row_starts[row + 1] - matrix.row_starts[row]));
    out << ")\n";
}

}  // namespace

// None gets its name until all four are whole, since they have to agree.
void save_foam_factors(const SparseMatrix& matrix, const SolverListing& listing,
                       const std::filesystem::path& file) {
    std::deque<OutputFile> files;
    const auto write = [&](const char* name, const char* kind,
                           const std::function<void(std::ostream&)>& write_content) {
        const OutputFile& output = files.emplace_back(file.parent_path() / name);
        std::ofstream out(output.temporary(), std::ios::binary);
        out << fmt::format(
            "FoamFile\n{{\n    version 2.0;\n    format ascii;\n    class {};\n    object {};\n}}\n", kind,
            name);
        write_content(out);
        out.close();
        if (!out) output.fail_to_write();
    };
    write("F", "scalarListList",
          [&](std::ostream& out) { write_foam_rows<double>(matrix, matrix.values, out); });
    write("globalFaceFaces", "labelListList",
          [&](std::ostream& out) { write_foam_rows<std::uint32_t>(matrix, matrix.columns, out); });
    write("mapDist", "mapDistribute", [&](std::ostream& out) {
        out << fmt::format("{0}\n1({1})\n1({1})\n0 0 0\n0()\n0()\n", matrix.row_count(),
                           identity_list(matrix.row_count()));
    });
    write("finalAgglom", "labelListList", [&](std::ostream& out) {
        out << listing.patch_sizes.size() << "\n(\n";
        for (const std::size_t size : listing.patch_sizes) out << identity_list(size);
        out << ")\n";
    });
    for (OutputFile& output : files) output.commit();
}

}  // namespace nusselt::io
