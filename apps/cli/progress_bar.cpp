#include "progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

namespace nusselt::cli {

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double progress) {
    using namespace std::chrono_literals;
    if (progress >= 1) return erase();
    const Clock::time_point now = Clock::now();
    if (progress <= 0) start_ = last_shown_ = now;
    if (now - last_shown_ < (on_terminal_ ? 100ms : 15000ms)) return;
    last_shown_ = now;

    const double left = std::chrono::duration<double>(now - start_).count() * (1 - progress) / progress;
    const std::string status = fmt::format("{:3.0f}%, about {:.0f} {} left", 100 * progress,
                                           left < 120 ? left : left / 60, left < 120 ? "s" : "min");
    if (!on_terminal_) {
        std::cerr << status << '\n';
        return;
    }
    constexpr int width = 40;
    std::cerr << fmt::format("\r[{:{}}] {}\033[K", std::string(static_cast<int>(progress * width), '#'),
                             width, status);
    visible_ = true;
}

void ProgressBar::erase() {
    if (visible_) std::cerr << "\r\033[K";
    visible_ = false;
}

}  // namespace nusselt::cli
