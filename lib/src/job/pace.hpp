#pragma once

#include <algorithm>
#include <cstddef>

namespace nusselt {

/// Sizes batches by how long they take: long enough to hide their fixed cost, and short enough for a
/// display's watchdog and for a request to stop. Results do not depend on it. Work is in any unit.
class Pace {
public:
    Pace(double seconds, double first_work, double min_work)
        : aim_(seconds), min_work_(min_work), work_(std::max(first_work, min_work)) {}

    [[nodiscard]] std::size_t work() const { return static_cast<std::size_t>(work_); }

    void note(std::size_t work, double seconds) {
        constexpr double max_work = 1 << 30;
        work_ = std::clamp(static_cast<double>(work) * aim_ / (seconds + 1e-9), min_work_,
                           std::min(16 * work_, max_work));
    }

private:
    double aim_;
    double min_work_;
    double work_;
};

}  // namespace nusselt
