#include "commands.hpp"
#include "doctor.hpp"
#include "signals.hpp"

#include <iostream>

namespace {

int status_for(nusselt::ErrorCode code) {
    using nusselt::ErrorCode;
    return code == ErrorCode::path_unavailable || code == ErrorCode::path_failed ? 3 : 2;
}

}  // namespace

int main(int count, char** words) {
    std::optional<nusselt::cli::Ranks> ranks;
    int status = 1;
    try {
        if (auto arguments = nusselt::cli::parse_arguments({words + 1, words + count})) {
            if (arguments->command == nusselt::cli::Command::doctor)
                return nusselt::cli::run_doctor(*arguments);
            nusselt::cli::end_cleanly_on_signals({arguments->output, arguments->report});
            nusselt::cli::run_command(std::move(*arguments), ranks.emplace());
        }
        return 0;
    } catch (const nusselt::Error& error) {
        std::cerr << "error: " << error.what() << '\n';
        status = status_for(error.code());
    } catch (const std::bad_alloc&) {
        std::cerr << "error: out of memory; merge rows with --by, or lower --resolution\n";
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
    }
    if (ranks) ranks->abandon(status);
    return status;
}
