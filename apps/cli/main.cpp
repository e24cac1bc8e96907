#include "commands.hpp"
#include "doctor.hpp"
#include "results_stream.hpp"
#include "signals.hpp"

#include <iostream>

namespace {

int status_for(nusselt::ErrorCode code) {
    using nusselt::ErrorCode;
    return code == ErrorCode::path_unavailable || code == ErrorCode::path_failed ? 3 : 2;
}

const char* memory_advice(nusselt::cli::Command command) {
    using nusselt::cli::Command;
    switch (command) {
        case Command::factors:
            return "; merge rows with --by, use fewer patches, or take part of them with --rows";
        case Command::sky: return "; use fewer patches or sensors, a coarser --dome, or --no-reflections";
        case Command::render: return "; lower --size, --refinement or --matrix-budget, or use fewer patches";
        case Command::bake:
            return "; lower --lightmap-size, --texel-density, --refinement or --matrix-budget, or use fewer "
                   "patches";
        case Command::heat: return "; merge rows with --by, or use fewer patches";
        case Command::view3d:
            return "; the matrix is dense, so use fewer surfaces, or 'nusselt factors' with -o FILE.npz";
        case Command::daylight: return "; use fewer sensors or a coarser --dome, or leave out --hourly";
        case Command::doctor: break;
    }
    return "";
}

}  // namespace

int main(int count, char** words) {
    std::optional<nusselt::cli::Ranks> ranks;
    int status = 1;
    const char* advice = "";
    try {
        if (auto arguments = nusselt::cli::parse_arguments({words + 1, words + count})) {
            advice = memory_advice(arguments->command);
            if (arguments->command == nusselt::cli::Command::doctor)
                return nusselt::cli::run_doctor(*arguments);
            if (arguments->output == "-") nusselt::cli::reserve_standard_output();
            nusselt::cli::end_cleanly_on_signals({arguments->output, arguments->report});
            nusselt::cli::run_command(std::move(*arguments), ranks.emplace());
        }
        return 0;
    } catch (const nusselt::Error& error) {
        std::cerr << "error: " << error.what() << '\n';
        status = status_for(error.code());
    } catch (const std::bad_alloc&) {
        std::cerr << "error: out of memory" << advice << '\n';
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
    }
    if (ranks) ranks->abandon(status);
    return status;
}
