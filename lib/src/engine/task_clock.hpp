#pragma once

#include "base/stopwatch.hpp"

namespace nusselt {

/// The time that a backend spends on a task's own work: without setting up, and without the rows' receiver,
/// which would take as long on any path.
class TaskClock {
public:
    /// The backend adds its steps to these.
    explicit TaskClock(const StepTimes& times) : times_(times), seconds_(excluded_steps()) {}

    template <typename Work>
    void exclude(const Work& work) {
        timed(excluded_, work);
    }

    double seconds() {
        seconds_ += watch_.lap();
        return seconds_ - excluded_steps() - excluded_;
    }

private:
    [[nodiscard]] double excluded_steps() const {
        double sum = 0;
        for (const auto& [step, seconds] : times_) sum += step == "setup" || step == "rows" ? seconds : 0;
        return sum;
    }

    const StepTimes& times_;
    Stopwatch watch_;
    double seconds_;
    double excluded_ = 0;
};

}  // namespace nusselt
