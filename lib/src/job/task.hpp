#pragma once

#include "job/job.hpp"

namespace nusselt {

/// Hears what share of some work is done. It throws to stop the work.
using Progress = std::function<void(double)>;

/// The x of y = F x.
struct Operand {
    std::span<const double> x;  ///< For each column in turn, a value for each vector.
    std::size_t vector_count;
    /// Differs between products on one scene whose rays differ, the seed aside.
    std::string rays_key{};
    /// If not empty, what the rays hit is worth keeping, for the next product with this key.
    std::string hits_key{};
    bool includes_backs = false;  ///< x has one more column, for the backs of faces.
};

namespace rays {
struct BeamPlan;
}

/// One of several independent estimates of a row, which only the ray backends make.
struct Pass {
    std::size_t row;  ///< In the whole matrix.
    std::size_t views;
    std::uint64_t number;                          ///< Differs between all passes of a row.
    std::shared_ptr<const rays::BeamPlan> plan{};  ///< Of the row alone, if it is known.
};

/// The rows of a job that one backend is to do in one go. They are numbered from zero.
struct Task {
    [[nodiscard]] std::size_t row_count() const {
        return passes.empty() ? rows.count(job.row_count()) : passes.size();
    }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const {
        return passes.empty() ? job.whole_index(rows.first + row * rows.step) : passes[row].row;
    }
    [[nodiscard]] RowPlan row_plan(std::size_t row) const {
        const std::size_t index = whole_index(row);
        return {job.receivers(), index, passes.empty() ? job.views_of(index, effort) : passes[row].views,
                job.options().samples, job.options().seed};
    }
    [[nodiscard]] std::uint64_t view_count() const {
        std::uint64_t count = 0;
        const std::size_t end = row_count();
        if (end == 1) return row_plan(0).views;
#pragma omp parallel for reduction(+ : count) if (end > 16384)
        for (std::size_t row = 0; row < end; ++row) count += row_plan(row).views;
        return count;
    }

    [[nodiscard]] double direction_count() const {
        return static_cast<double>(view_count()) * static_cast<double>(effort.directions_per_view());
    }

    const Job& job;
    Effort effort;
    RowRange rows{};                ///< Among those that the job selects. For shade, all from `first` on.
    std::size_t batch_divisor = 1;  ///< After a lack of memory, batches are their default size over this.
    Progress progress = [](double /*share*/) {};
    /// Only for a backend that multiplies. The `factors` of each row are then its y, and it has no columns.
    const Operand* operand = nullptr;
    std::span<const Pass> passes{};  ///< If there are any, they stand in for the rows.
};

}  // namespace nusselt
