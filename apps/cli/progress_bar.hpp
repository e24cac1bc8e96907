#pragma once

#include <chrono>

namespace nusselt::cli {

/// Progress on standard error: a bar on a terminal, and a line now and then in a log.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { erase(); }

    void show(double progress);
    void erase();

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_;
    bool visible_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point last_shown_ = start_;
};

}  // namespace nusselt::cli
