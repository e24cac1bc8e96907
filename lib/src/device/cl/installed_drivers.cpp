#include "device/cl/installed_drivers.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace nusselt::ocl {

namespace {

// OCL_ICD_VENDORS may name a folder or one of its files.
std::vector<std::filesystem::path> registrations() {
    const char* given = secure_getenv("OCL_ICD_VENDORS");
    const std::filesystem::path usual = "/etc/OpenCL/vendors";
    const std::filesystem::path place = given != nullptr && *given != '\0' ? given : usual;
    if (place.extension() == ".icd") return {place.has_parent_path() ? place : usual / place};
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(place, ignored)) {
        if (entry.path().extension() == ".icd") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

std::vector<std::string> drivers_that_do_not_load() {
    std::vector<std::string> lines;
    for (const std::filesystem::path& file : registrations()) {
        std::string library;
        if (std::ifstream in(file); !std::getline(in, library) || library.empty()) {
            lines.push_back(fmt::format("{} names no library", file.string()));
        } else if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) {
            // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
            lines.push_back(fmt::format("the driver in {} does not load: {}", file.string(), dlerror()));
        }
    }
    return lines;
}

}  // namespace nusselt::ocl
