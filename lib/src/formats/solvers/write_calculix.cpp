// CalculiX's .vwf: four records of unformatted Fortran, as its readview.f takes them.
#include "base/input_file.hpp"
#include "formats/solvers/writers.hpp"

#include <map>
#include <ostream>

namespace nusselt::io {

namespace {

// Only faces of one cavity have entries.
std::size_t pair_count_of(const SolverListing& listing) {
    std::map<long, std::size_t> sizes;
    std::size_t pairs = 0;
    for (const long cavity : listing.cavities) pairs += sizes[cavity]++;
    return pairs;
}

template <typename Number>
void put(Number number, std::ostream& out) {
    out.write(reinterpret_cast<const char*>(&number), sizeof number);
}

void write_record(std::size_t bytes, std::ostream& out, const std::function<void()>& write_content) {
    put(static_cast<std::int32_t>(bytes), out);
    write_content();
    put(static_cast<std::int32_t>(bytes), out);
}

}  // namespace

void check_vwf_size(const std::filesystem::path& file, const SolverListing& listing) {
    constexpr std::size_t max_record_bytes = 2'147'483'639;
    if (2 * sizeof(double) * pair_count_of(listing) > max_record_bytes)
        reject(file, "the factors would take over 2 GiB; a cavity may have about 16,000 faces");
}

void write_vwf(const SparseMatrix& matrix, const SolverListing& listing, std::string_view version,
               std::ostream& out) {
    constexpr std::size_t version_bytes = 80;
    const std::size_t size = matrix.row_count();
    const std::vector<long>& cavities = listing.cavities;
    std::vector<double> to_ambient(size, 1);
    const auto put_entry = [&](std::size_t row, std::size_t column) {
        const double factor = matrix.at(row, column);
        to_ambient[row] -= factor;
        put(factor, out);
    };
    write_record(version_bytes, out,
                 [&] { out << fmt::format("{:80.80}", fmt::format("Version {}", version)); });
    write_record(sizeof(double) * size, out, [&] {
        for (std::size_t i = 0; i < size; ++i) put_entry(i, i);
    });
    // The lower triangle by columns, and then the upper one by rows.
    write_record(2 * sizeof(double) * pair_count_of(listing), out, [&] {
        for (const bool is_lower : {true, false}) {
            for (std::size_t i = 0; i < size && out; ++i) {
                for (std::size_t j = i + 1; j < size; ++j) {
                    if (cavities[i] == cavities[j]) is_lower ? put_entry(j, i) : put_entry(i, j);
                }
            }
        }
    });
    write_record(sizeof(double) * size, out, [&] {
        for (const double share : to_ambient) put(std::max(share, 0.0), out);
    });
}

}  // namespace nusselt::io
