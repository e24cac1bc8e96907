#include "signals.hpp"

#include "app_support.hpp"

#include <csignal>
#include <thread>

namespace nusselt::cli {

// A thread waits for the signals, because drivers replace handlers with their own.
void end_cleanly_on_signals(std::vector<std::optional<std::filesystem::path>> outputs) {
    // A limit on the size of files is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t watched;
    sigemptyset(&watched);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&watched, number);
    }
    pthread_sigmask(SIG_BLOCK, &watched, nullptr);
    std::thread([watched, outputs = std::move(outputs)] {
        int number = 0;
        if (sigwait(&watched, &number) != 0) return;
        for (const auto& output : outputs) {
            if (output) discard_unfinished(*output);
        }
        // Dying of the signal tells a shell to stop its script too.
        std::signal(number, SIG_DFL);
        pthread_sigmask(SIG_UNBLOCK, &watched, nullptr);
        std::raise(number);
    }).detach();
}

}  // namespace nusselt::cli
