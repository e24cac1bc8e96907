#include "overwriting.hpp"

#include <algorithm>

namespace nusselt::cli {

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> outputs_of(const Arguments& arguments) {
    std::vector<fs::path> outputs;
    for (const auto& output : {arguments.output, arguments.report, arguments.daylight.grids,
                               std::optional(arguments.factors.checkpoint)}) {
        if (output && !output->empty()) outputs.push_back(*output);
    }
    return outputs;
}

// By any spelling or link, and before either exists.
bool is_among(const fs::path& file, std::span<const fs::path> others) {
    std::error_code absent;
    const auto resolve = [&](const fs::path& name) {
        const fs::path whole = fs::weakly_canonical(fs::absolute(name, absent), absent);
        return whole.empty() ? name : whole;
    };
    const fs::path resolved = resolve(file);
    return std::any_of(others.begin(), others.end(), [&](const fs::path& other) {
        return fs::equivalent(file, other, absent) || resolve(other) == resolved;
    });
}

}  // namespace

void check_distinct_files(const Arguments& arguments) {
    std::vector<fs::path> taken = arguments.scenes;
    for (const auto& input : {arguments.sensors, arguments.surfaces, arguments.links, arguments.solar.epw}) {
        if (input) taken.push_back(*input);
    }
    for (const fs::path& output : outputs_of(arguments)) {
        if (is_among(output, taken))
            throw Error(ErrorCode::bad_input, output.string() + " is named twice, and would be overwritten");
        taken.push_back(output);
    }
}

void check_outputs_spare(const Arguments& arguments, std::span<const fs::path> named_files) {
    for (const fs::path& output : outputs_of(arguments)) {
        if (is_among(output, named_files))
            throw Error(ErrorCode::bad_input,
                        output.string() +
                            " is a texture, material library, buffer or other part of the "
                            "scene, and would be overwritten; choose another name");
    }
}

}  // namespace nusselt::cli
