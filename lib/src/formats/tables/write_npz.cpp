#include "formats/tables/npz_writer.hpp"
#include "formats/tables/writers.hpp"

namespace nusselt::io {

namespace {

constexpr std::array<std::int64_t, 1> npz_version{1};

void add_table(NpzWriter& npz, const SparseMatrix& matrix, const std::vector<Surface>& rows) {
    add_table_frame(npz, matrix.column_count, matrix.row_starts, rows);
    npz.add("indices", "<i4", matrix.columns);
    npz.add("data", "<f8", matrix.values);
}

}  // namespace

void add_table_frame(NpzWriter& npz, std::size_t column_count, std::span<const std::size_t> row_starts,
                     std::span<const Surface> rows) {
    npz.add("nusselt_version", "<i8", {}, std::as_bytes(std::span(npz_version)));
    npz.add("format", "|S3", {}, std::as_bytes(std::span(std::string_view("csr"))));
    npz.add("shape", "<i8", std::array{row_starts.size() - 1, column_count});
    npz.add("indptr", "<i8", row_starts);

    std::vector<std::string> names;
    std::vector<double> areas;
    std::vector<Vec3> centroids;
    std::vector<Vec3> normals;
    for (const Surface& row : rows) {
        names.push_back(row.name);
        areas.push_back(row.area);
        centroids.push_back(row.centroid);
        normals.push_back(row.normal);
    }
    npz.add_texts("names", names);
    npz.add("areas", "<f8", areas);
    npz.add("centroids", "<f8", {rows.size(), 3}, std::as_bytes(std::span(centroids)));
    npz.add("normals", "<f8", {rows.size(), 3}, std::as_bytes(std::span(normals)));
}

void write_npz(const FormFactors& factors, const std::filesystem::path& file) {
    NpzWriter npz(file);
    add_table(npz, factors.matrix, factors.rows);
    npz.add_texts("column_names", factors.column_names);
    npz.add("escaped", "<f8", factors.escaped);
    npz.add("backface", "<f8", factors.backface);
    if (!factors.blocked.empty()) npz.add("blocked", "<f8", factors.blocked);
    npz.commit();
}

void write_npz(const SkyFactors& factors, const std::filesystem::path& file) {
    NpzWriter npz(file);
    add_table(npz, factors.matrix, factors.rows);
    npz.add("sky_view_factor", "<f8", factors.sky_view_factors);
    npz.commit();
}

}  // namespace nusselt::io
