#include "doctor.hpp"

#include "advice.hpp"
#include "examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace nusselt::cli {

namespace {

std::string text(const Json& object, const char* key) {
    return object.value(key, "");
}

void print_indented(std::string_view lines) {
    while (!lines.empty()) {
        const std::string_view line = lines.substr(0, lines.find('\n'));
        std::cout << std::string(16, ' ') << line << '\n';
        lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    }
}

void print_devices(std::string_view heading, const Json& listing) {
    std::cout << heading << '\n';
    if (!works(listing)) std::cout << "  none: " << text(listing, "reason") << '\n';
    int number = 0;
    for (const Json& device : listing["devices"]) {
        std::cout << fmt::format("  {}: {} ({}; {})\n", number++, text(device, "name"),
                                 device["gpu"].get<bool>() ? "GPU" : "no GPU", text(device, "driver"));
    }
}

void print_trial(const Json& path) {
    std::cout << fmt::format("  {:11} ", text(path, "status"));
    if (text(path, "engine") != "raster") {
        std::cout << fmt::format("{} on {}\n", text(path, "engine"), text(path, "device"));
    } else {
        std::cout << fmt::format("raster, {}, {}: {} ({}) to {}\n", text(path, "transport"),
                                 text(path, "reduce"), text(path, "renderer"), text(path, "context"),
                                 text(path, "device"));
    }
    if (path.contains("ids")) {
        print_indented(fmt::format("IDs as {}; channel order reported: {}, detected: {}",
                                   fmt::join(path["ids"].get<std::vector<std::string>>(), " and "),
                                   text(path, "reported_channel_order"), text(path, "channel_order")));
    }
    std::vector<std::string> passed;
    const Json kernels = path.value("kernels", Json::object());
    for (const auto& [name, status] : kernels.items()) {
        if (status == "ok") passed.push_back(name);
    }
    if (!passed.empty()) print_indented(fmt::format("also passed: {}", fmt::join(passed, ", ")));
    print_indented(text(path, "reason"));
    for (const Json& note : path.value("notes", Json::array())) print_indented(note.get<std::string>());
}

void print_findings(const Json& findings) {
    print_devices("OpenGL through EGL", findings["opengl"]["egl"]);
    print_devices("OpenGL through GLFW", findings["opengl"]["glfw"]);
    print_devices("OpenCL", findings["opencl"]);
    std::cout << "\nSelf-tests\n";
    for (const Json& path : findings["paths"]) print_trial(path);
    std::cout << "\nAdvice\n";
    for (const Json& line : findings["advice"]) std::cout << "  " << line.get<std::string>() << '\n';
    if (findings["advice"].empty()) std::cout << "  There is nothing to install or set.\n";
}

}  // namespace

int run_doctor(const Arguments& arguments) {
    Json findings = examine_machine(arguments.timeout);
    findings["advice"] = advise(findings);
    if (arguments.json) {
        std::cout << findings.dump(2) << '\n';
    } else {
        print_findings(findings);
    }
    if (!std::cout.flush()) throw Error(ErrorCode::cannot_write, "cannot write to standard output");
    return std::any_of(findings["paths"].begin(), findings["paths"].end(), works) ? 0 : 3;
}

}  // namespace nusselt::cli
