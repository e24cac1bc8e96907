#include "base/machine.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <vector>

namespace nusselt {

namespace {

// The number after `label`, or with no label the first in the file.
std::optional<std::size_t> read_number(const std::filesystem::path& file, std::string_view label = {}) {
    std::ifstream in(file);
    for (std::string word; word != label && in >> word;) {
    }
    std::size_t number = 0;
    return in >> number ? std::optional(number) : std::nullopt;
}

// The folders of the process's control group, and of all that hold it.
std::vector<std::filesystem::path> control_groups() {
    std::vector<std::filesystem::path> folders;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/")) continue;
        for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
            folders.push_back("/sys/fs/cgroup" / group);
            if (group.empty()) break;
        }
    }
    return folders;
}

double cores_in_quota() {
    double cores = std::numeric_limits<int>::max();
    const auto obey = [&](std::istream& quotas, std::istream& periods) {
        double quota = 0;
        double period = 0;
        if (quotas >> quota && periods >> period && quota > 0 && period > 0)
            cores = std::min(cores, quota / period);
    };
    for (const std::filesystem::path& group : control_groups()) {
        std::ifstream both(group / "cpu.max");
        obey(both, both);
    }
    std::ifstream quota("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
    std::ifstream period("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
    obey(quota, period);
    return cores;
}

}  // namespace

std::size_t available_memory() {
    constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
    const auto status = [](std::string_view label) {
        return 1024 * read_number("/proc/self/status", label).value_or(0);
    };
    std::size_t available = 1024 * read_number("/proc/meminfo", "MemAvailable:").value_or(unlimited / 1024);
    const auto obey = [&](std::size_t limit, std::size_t used) {
        available = std::min(available, limit - std::min(limit, used));
    };

    rlimit space{};
    if (getrlimit(RLIMIT_AS, &space) == 0) obey(space.rlim_cur, status("VmSize:"));
    for (const std::filesystem::path& group : control_groups())
        obey(read_number(group / "memory.max").value_or(unlimited), status("VmRSS:"));
    obey(read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(unlimited), status("VmRSS:"));
    return available;
}

int usable_cores() {
    static const int cores = std::min(omp_get_num_procs(), static_cast<int>(std::ceil(cores_in_quota())));
    return cores;
}

std::filesystem::path cache_folder() {
    if (const char* named = secure_getenv("NUSSELT_CACHE_DIR")) return named;
    const char* caches = secure_getenv("XDG_CACHE_HOME");
    if (caches != nullptr && *caches == '/') return std::filesystem::path(caches) / "nusselt";
    const char* home = secure_getenv("HOME");
    return home == nullptr || *home != '/' ? std::filesystem::path()
                                           : std::filesystem::path(home) / ".cache/nusselt";
}

}  // namespace nusselt
