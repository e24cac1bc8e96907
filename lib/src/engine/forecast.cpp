#include "engine/forecast.hpp"

#include "base/stopwatch.hpp"

namespace nusselt {

Forecast::Forecast(const Task& task, Backend& backend, const RowSink& sink) {
    // One row takes a GPU almost as long as a whole batch.
    const std::size_t parts = std::min<std::size_t>(task.row_count() / 40, backend.is_on_gpu() ? 16 : 64);
    if (parts < 2) return;
    Task probe = task;
    probe.progress = [&](double /*share*/) { task.progress(0); };
    Report ignored;
    const auto seconds_for = [&](std::size_t first, std::size_t count) {
        probe.rows = {task.rows.first + first, task.rows.first + first + count};
        Stopwatch watch;
        backend.run(
            probe,
            [&](Row row) {
                row.index = first;
                sink(row);
            },
            ignored);
        return watch.lap();
    };
    // The first call prepares the scene, and the second shows what every call costs.
    seconds_for(0, 0);
    const double overhead = seconds_for(0, 0);
    seconds_before_.push_back(0);
    for (std::size_t part = 0; part < parts; ++part) {
        const double seconds = seconds_for((2 * part + 1) * task.row_count() / (2 * parts), 1);
        seconds_before_.push_back(seconds_before_.back() + std::max(seconds - overhead, seconds / 10));
    }
}

double Forecast::time_for(double rows) const {
    if (seconds_before_.empty()) return rows;
    const double place = rows * static_cast<double>(seconds_before_.size() - 1);
    const std::size_t part = std::min(static_cast<std::size_t>(place), seconds_before_.size() - 2);
    return std::lerp(seconds_before_[part], seconds_before_[part + 1], place - static_cast<double>(part)) /
           seconds_before_.back();
}

}  // namespace nusselt
