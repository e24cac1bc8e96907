#pragma once

#include "job/backend.hpp"

namespace nusselt {

/// Where the time of a task lies among its rows. With a tolerance, one part of a scene may cost a hundred
/// times another.
class Forecast {
public:
    /// All rows alike.
    Forecast() = default;
    /// Times a few rows from all over the task, which costs about 2% of it. The sink sees each, numbered as
    /// in the task.
    Forecast(const Task& task, Backend& backend, const RowSink& sink);

    /// The share of the time that this share of the rows takes.
    [[nodiscard]] double time_for(double rows) const;

private:
    std::vector<double> seconds_before_;  // For equal parts of the rows, and then for all.
};

}  // namespace nusselt
