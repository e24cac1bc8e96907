#include "base/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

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
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/")) continue;
        for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
            obey(read_number("/sys/fs/cgroup" / group / "memory.max").value_or(unlimited), status("VmRSS:"));
            if (group.empty()) break;
        }
    }
    obey(read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(unlimited), status("VmRSS:"));
    return available;
}

}  // namespace nusselt
