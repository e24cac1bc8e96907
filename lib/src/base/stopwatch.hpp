#pragma once

#include <chrono>
#include <map>
#include <string>

namespace nusselt {

/// Seconds spent in each named step.
using StepTimes = std::map<std::string, double>;

class Stopwatch {
public:
    /// Seconds since it was made, or since the last lap.
    double lap() {
        const auto before = start_;
        start_ = Clock::now();
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Adds the time that `work` takes to `seconds`, and returns its result.
template <typename Work>
decltype(auto) timed(double& seconds, const Work& work) {
    struct Timer {
        ~Timer() { total += watch.lap(); }
        double& total;
        Stopwatch watch{};
    };
    const Timer timer{seconds};
    return work();
}

}  // namespace nusselt
