#include "child.hpp"

#include <nusselt/error.hpp>

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>

namespace nusselt::cli {

namespace {

[[noreturn]] void be_the_child(const std::function<Json()>& work, int pipe_end) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // What a driver prints must not mix with the findings.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Json answer{{"status", "ok"}};
    try {
        answer.update(work());
    } catch (const Error& error) {
        answer = {{"status", error.code() == ErrorCode::path_unavailable ? "unavailable" : "failed"},
                  {"reason", error.what()}};
    } catch (const std::exception& error) {
        answer = {{"status", "failed"}, {"reason", error.what()}};
    }
    const std::string text = answer.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    _exit(write(pipe_end, text.data(), text.size()) == std::ssize(text) ? 0 : 1);
}

// Up to the end of the line or of the pipe; nothing if that does not come in time.
std::optional<std::string> read_answer(int pipe_end, double seconds) {
    using namespace std::chrono;
    const auto deadline = steady_clock::now() + duration<double>(seconds);
    std::string text;
    while (!text.ends_with('\n')) {
        pollfd watched{pipe_end, POLLIN, 0};
        const auto left = duration_cast<milliseconds>(deadline - steady_clock::now()).count();
        if (left <= 0 || poll(&watched, 1, static_cast<int>(left)) == 0) return {};
        std::array<char, 4096> bytes{};
        const ssize_t count = read(pipe_end, bytes.data(), bytes.size());
        if (count <= 0) break;
        text.append(bytes.data(), count);
    }
    return text;
}

}  // namespace

Json run_in_child(const std::function<Json()>& work, double seconds) {
    std::array<int, 2> ends{};
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child == 0) be_the_child(work, ends[1]);
    close(ends[1]);
    const std::optional<std::string> answer = read_answer(ends[0], seconds);
    close(ends[0]);
    if (!answer) {
        // A process that is stuck in a driver may not even die, so it is not waited for.
        kill(child, SIGKILL);
        return {{"status", "hung"}, {"reason", fmt::format("no answer in {} s", seconds)}};
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (answer->ends_with('\n')) return Json::parse(*answer);
    return {{"status", "crashed"},
            {"reason", WIFSIGNALED(status) ? fmt::format("the process died of signal {}", WTERMSIG(status))
                                           : fmt::format("the driver ended the process with status {}",
                                                         WEXITSTATUS(status))}};
}

}  // namespace nusselt::cli
