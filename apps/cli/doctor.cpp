#include "doctor.hpp"

#include "examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace nusselt::cli {

namespace {

std::string text(const Json& object, const char* key) {
    return object.value(key, "");
}

bool works(const Json& finding) {
    return text(finding, "status") == "ok";
}

bool has_gpu(const Json& listing) {
    return std::any_of(listing["devices"].begin(), listing["devices"].end(),
                       [](const Json& device) { return device["gpu"].get<bool>(); });
}

// The path ran, or would have, and the driver did wrong. Other paths are only not on offer.
bool shows_a_bad_driver(const Json& path) {
    const std::string all = text(path, "reason") + path.value("notes", Json::array()).dump();
    return text(path, "status") == "crashed" || text(path, "status") == "hung" ||
           all.find("self-test") != std::string::npos || all.find("failed at row") != std::string::npos ||
           all.find("CL_BUILD_PROGRAM_FAILURE") != std::string::npos;
}

void advise_on_sharing(const Json& findings, std::vector<std::string>& advice) {
    const Json& paths = findings["paths"];
    const auto shares = [](const Json& path) {
        return works(path) && text(path, "engine") == "raster" && text(path, "transport") != "host";
    };
    if (std::any_of(paths.begin(), paths.end(), shares)) return;
    advice.emplace_back(
        "No pair of devices shares images, so the engine raster copies them through the host. For external "
        "memory, install the GPU's Vulkan driver. For gl-sharing on NVIDIA, run under an X server and set "
        "DISPLAY. With two "
        "GPUs, OpenGL must draw on the one that OpenCL uses: set DRI_PRIME=1, or __NV_PRIME_RENDER_OFFLOAD=1 "
        "and "
        "__GLX_VENDOR_LIBRARY_NAME=nvidia.");
}

std::vector<std::string> advise(const Json& findings) {
    std::vector<std::string> advice;
    const Json& opencl = findings["opencl"];
    const Json& egl = findings["opengl"]["egl"];
    const Json& glfw = findings["opengl"]["glfw"];
    if (!has_gpu(opencl)) {
        advice.push_back(fmt::format(
            "OpenCL has no GPU, so auto computes on the CPU. If there is one, install its OpenCL driver: "
            "nvidia-opencl-icd, intel-opencl-icd, ROCm, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi or "
            "iris. It must be listed "
            "in /etc/OpenCL/vendors, or in OCL_ICD_VENDORS.{}",
            works(opencl) ? "" : " Without a GPU, pocl-opencl-icd lets the OpenCL paths run."));
    }
    if (!works(egl) && !works(glfw)) {
        advice.emplace_back(
            "There is no OpenGL 4.5, so the engine raster cannot run. Install the GPU's driver with its EGL "
            "library, "
            "or libegl-mesa0 and libgl1-mesa-dri.");
    } else if (has_gpu(opencl) && !has_gpu(egl) && !has_gpu(glfw)) {
        advice.emplace_back(
            "OpenGL draws on the CPU although there is a GPU. Install the GPU's EGL library. In a container "
            "on "
            "NVIDIA, set NVIDIA_DRIVER_CAPABILITIES=all; for other GPUs, join the group render.");
    } else if (has_gpu(opencl)) {
        advise_on_sharing(findings, advice);
    }
    const Json& paths = findings["paths"];
    if (std::any_of(paths.begin(), paths.end(), shows_a_bad_driver) || shows_a_bad_driver(opencl) ||
        shows_a_bad_driver(egl) || shows_a_bad_driver(glfw)) {
        advice.emplace_back(
            "A driver crashed, hung or gave a wrong answer. Update it. Until then, avoid it with --engine "
            "embree, or name a path that works with --device and --transport.");
    }
    return advice;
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
