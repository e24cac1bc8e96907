#include "io/npz_writer.hpp"
#include "io/writers.hpp"

namespace nusselt::io {

namespace {

constexpr std::array<std::int64_t, 1> npz_version{1};

// The arrays that scipy.sparse.load_npz wants, and what stands behind each row.
void add_table(NpzWriter& npz, const SparseMatrix& matrix, const std::vector<Surface>& rows) {
    npz.add("nusselt_version", "<i8", {}, std::as_bytes(std::span(npz_version)));
    npz.add("format", "|S3", {}, std::as_bytes(std::span(std::string_view("csr"))));
    npz.add("shape", "<i8", std::array{matrix.row_count(), matrix.column_count});
    npz.add("indptr", "<i8", matrix.row_starts);
    npz.add("indices", "<i4", matrix.columns);
    npz.add("data", "<f8", matrix.values);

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

}  // namespace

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
