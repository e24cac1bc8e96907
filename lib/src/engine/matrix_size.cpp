#include "engine/matrix_size.hpp"

#include "base/fail.hpp"
#include "base/memory.hpp"

namespace nusselt {

namespace {

constexpr double bytes_per_entry = sizeof(std::uint32_t) + sizeof(double);
constexpr double gibibyte = 1024.0 * mebibyte;
constexpr std::size_t trial_rows = 128;

// A row has no more entries than directions, or than columns.
double max_entries(const Job& job, const Backend& backend) {
    if (job.options().tolerance) return static_cast<double>(job.row_count()) * job.columns().count;
    const std::size_t directions = directions_per_view(backend.resolution_for(job));
    double entries = 0;
    for (std::size_t row = 0; row < job.row_count(); ++row) {
        entries += static_cast<double>(
            std::min<std::size_t>(job.row_plan(row).views * directions, job.columns().count));
    }
    return entries;
}

// The share of their most that some rows really have.
double try_some_rows(Job& job, Backend& backend) {
    const RowRange all = job.options().rows;
    job.select({all.first, all.end, all.step * (job.row_count() / trial_rows + 1)});

    double entries = 0;
    Report ignored;
    backend.run(
        job, [&](const Row& row) { entries += static_cast<double>(row.columns.size()); }, ignored);
    const double share = entries / std::max(max_entries(job, backend), 1.0);
    job.select(all);

    return share;
}

}  // namespace

void reserve_matrix(Job& job, Backend& backend, SparseMatrix& matrix) {
    const auto available = static_cast<double>(available_memory());
    double entries = max_entries(job, backend);
    if (entries * bytes_per_entry > std::min(gibibyte, available / 2)) {
        const double estimate = entries * try_some_rows(job, backend);
        if (estimate * bytes_per_entry > 0.9 * available) {
            fail(ErrorCode::bad_input,
                 "the matrix of {} x {} would take about {:.1f} GiB, and {:.1f} GiB are free; merge by "
                 "object or material, "
                 "compute a range of rows at a time, lower the resolution, or stream the rows instead of "
                 "storing them",
                 job.row_count(), job.columns().count, estimate * bytes_per_entry / gibibyte,
                 available / gibibyte);
        }
        entries = std::min({entries, 2 * estimate, 0.9 * available / bytes_per_entry});
    }
    // Pages that are never touched cost nothing, whereas growing would need the matrix twice.
    matrix.columns.reserve(static_cast<std::size_t>(entries));
    matrix.values.reserve(static_cast<std::size_t>(entries));
}

}  // namespace nusselt
