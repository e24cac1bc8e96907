#pragma once

#include "job/job.hpp"

namespace nusselt {

/// Hears what share of some work is done. It throws to stop the work.
using Progress = std::function<void(double)>;

/// The rows of a job that one backend is to do in one go. They are numbered from zero.
struct Task {
    [[nodiscard]] std::size_t row_count() const { return rows.count(job.row_count()); }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const {
        return job.whole_index(rows.first + row * rows.step);
    }
    [[nodiscard]] RowPlan row_plan(std::size_t row) const {
        const std::size_t index = whole_index(row);
        return {job.receivers(), index, (*effort.view_counts)[index], job.options().samples,
                job.options().seed};
    }
    [[nodiscard]] std::uint64_t view_count() const {
        std::uint64_t count = 0;
        for (std::size_t row = 0; row < row_count(); ++row) count += row_plan(row).views;
        return count;
    }

    const Job& job;
    Effort effort;
    RowRange rows{};                ///< Among those that the job selects. For shade, all from `first` on.
    std::size_t batch_divisor = 1;  ///< After a lack of memory, batches are their default size over this.
    Progress progress = [](double /*share*/) {};
};

}  // namespace nusselt
