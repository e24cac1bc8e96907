#include "advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace nusselt::cli {

namespace {

bool has_gpu(const Json& listing) {
    return std::any_of(listing["devices"].begin(), listing["devices"].end(),
                       [](const Json& device) { return device["gpu"].get<bool>(); });
}

// The path ran, or would have, and the driver did wrong. Other paths are only not on offer.
bool shows_a_bad_driver(const Json& path) {
    const std::string all = path.value("reason", "") + path.value("notes", Json::array()).dump();
    return path.value("status", "") == "crashed" || path.value("status", "") == "hung" ||
           all.find("self-test") != std::string::npos || all.find("failed at row") != std::string::npos ||
           all.find("CL_BUILD_PROGRAM_FAILURE") != std::string::npos;
}

void advise_on_sharing(const Json& findings, std::vector<std::string>& advice) {
    const Json& paths = findings["paths"];
    const auto shares = [](const Json& path) {
        return works(path) && path.value("engine", "") == "raster" && path.value("transport", "") != "host";
    };
    if (std::any_of(paths.begin(), paths.end(), shares)) return;
    advice.emplace_back(
        "No pair of devices shares images, so the engine raster copies them through the host. For external "
        "memory, install the GPU's Vulkan driver. For gl-sharing on NVIDIA, run under an X server and set "
        "DISPLAY. With two GPUs, OpenGL must draw on the one that OpenCL uses: set DRI_PRIME=1, or "
        "__NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia.");
}

// The PCI numbers of the makers of this machine's display controllers.
std::set<std::string> gpu_makers() {
    std::set<std::string> makers;
    std::error_code ignored;
    for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
        std::string kind;
        std::string maker;
        std::ifstream(device.path() / "class") >> kind;
        std::ifstream(device.path() / "vendor") >> maker;
        if (kind.starts_with("0x03")) makers.insert(maker);
    }
    return makers;
}

// rusticl came to AMD's GPUs in Mesa 23.1.
bool has_rusticl_for_amd(const Json& egl) {
    return std::any_of(egl["devices"].begin(), egl["devices"].end(), [](const Json& device) {
        const std::string driver = device.value("driver", "");
        const std::size_t place = driver.find("Mesa ");
        return place != std::string::npos && driver.substr(place + 5, 4) >= "23.1";
    });
}

void advise_on_opencl(const Json& findings, std::vector<std::string>& advice) {
    const std::map<std::string, std::string> drivers{
        {"0x10de", "nvidia-opencl-icd for NVIDIA"},
        {"0x8086", "intel-opencl-icd for Intel"},
        {"0x1002", has_rusticl_for_amd(findings["opengl"]["egl"])
                       ? "ROCm, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi, for AMD"
                       : "ROCm for AMD"}};
    const std::set<std::string> makers = gpu_makers();
    std::vector<std::string> fitting;
    std::vector<std::string> all;
    for (const auto& [maker, driver] : drivers) {
        all.push_back(driver);
        if (makers.contains(maker)) fitting.push_back(driver);
    }
    advice.push_back(fmt::format(
        "OpenCL has no GPU, so auto computes on the CPU. {} its OpenCL driver: {}. It must be listed in "
        "/etc/OpenCL/vendors, or in OCL_ICD_VENDORS.{}",
        fitting.empty() ? "None shows on the PCI bus; if there is one, install"
                        : "This machine has one; install",
        fmt::join(fitting.empty() ? all : fitting, "; "),
        works(findings["opencl"]) ? "" : " Without a GPU, pocl-opencl-icd lets the OpenCL paths run."));
}

}  // namespace

bool works(const Json& finding) {
    return finding.value("status", "") == "ok";
}

std::vector<std::string> advise(const Json& findings) {
    std::vector<std::string> advice;
    const Json& opencl = findings["opencl"];
    const Json& egl = findings["opengl"]["egl"];
    const Json& glfw = findings["opengl"]["glfw"];
    for (const Json& line : opencl["broken_drivers"])
        advice.push_back(
            fmt::format("OpenCL: {}. Install it again, or see which libraries it needs with ldd.",
                        line.get<std::string>()));
    if (!has_gpu(opencl)) advise_on_opencl(findings, advice);
    if (!works(egl) && !works(glfw)) {
        advice.emplace_back(
            "There is no OpenGL 4.5, so the engine raster cannot run. Install the GPU's driver with its EGL "
            "library, or libegl-mesa0 and libgl1-mesa-dri.");
    } else if (has_gpu(opencl) && !has_gpu(egl) && !has_gpu(glfw)) {
        advice.emplace_back(
            "OpenGL draws on the CPU although there is a GPU. Install the GPU's EGL library. In a container "
            "on NVIDIA, set NVIDIA_DRIVER_CAPABILITIES=all; for other GPUs, join the group render.");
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

}  // namespace nusselt::cli
