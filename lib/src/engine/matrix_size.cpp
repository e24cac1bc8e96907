#include "engine/job_run.hpp"

#include "base/fail.hpp"
#include "base/machine.hpp"

namespace nusselt {

namespace {

constexpr double bytes_per_entry = sizeof(std::uint32_t) + sizeof(double);
constexpr double gibibyte = 1024.0 * mebibyte;
constexpr std::size_t trial_rows = 128;
// Rays come in whole tiles, for each half of a quad.
constexpr std::size_t most_rays_rounded_up = 64;

// A row has no more entries than directions, or than columns.
double max_entries(const Task& task) {
    const Job& job = task.job;
    if (job.options().tolerance) return static_cast<double>(task.row_count()) * job.columns().count;
    const std::size_t directions = task.effort.directions_per_view();
    double entries = 0;
    for (std::size_t row = 0; row < task.row_count(); ++row) {
        entries += static_cast<double>(std::min<std::size_t>(
            task.row_plan(row).views * directions + most_rays_rounded_up, job.columns().count));
    }
    return entries;
}

// The share of that bound that some rows really have.
double try_some_rows(Task task, Backend& backend) {
    task.rows.step = task.row_count() / trial_rows + 1;

    double entries = 0;
    Report ignored;
    backend.run(
        task, [&](const Row& row) { entries += static_cast<double>(row.columns.size()); }, ignored);
    return entries / std::max(max_entries(task), 1.0);
}

}  // namespace

void reserve_matrix(const Task& task, Backend& backend, SparseMatrix& matrix) {
    double entries = max_entries(task);
    // Asking takes longer than a few rows do.
    const double available =
        entries * bytes_per_entry < 16 * mebibyte ? gibibyte : static_cast<double>(available_memory());
    if (entries * bytes_per_entry > std::min(gibibyte, available / 2)) {
        const double estimate = entries * try_some_rows(task, backend);
        if (estimate * bytes_per_entry > 0.9 * available) {
            fail(ErrorCode::bad_input,
                 "the matrix of {} x {} would take about {:.1f} GiB, and {:.1f} GiB are free; merge by "
                 "object or material, "
                 "compute a range of rows at a time, lower the resolution, or stream the rows instead of "
                 "storing them",
                 task.row_count(), task.job.columns().count, estimate * bytes_per_entry / gibibyte,
                 available / gibibyte);
        }
        entries = std::min({entries, 2 * estimate, 0.9 * available / bytes_per_entry});
    }
    // Pages that are never touched cost nothing, whereas growing would need the matrix twice.
    matrix.columns.reserve(static_cast<std::size_t>(entries));
    matrix.values.reserve(static_cast<std::size_t>(entries));
}

}  // namespace nusselt
