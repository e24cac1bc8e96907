#pragma once

#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/non_copyable.hpp"

#include <omp.h>

#include <algorithm>
#include <optional>

namespace nusselt {

/// OpenMP keeps this setting for each thread, so no other thread notices.
class ThreadLimit : NonCopyable {
public:
    explicit ThreadLimit(std::optional<int> threads) {
        constexpr int max_threads = 4096;
        static const bool has_quota = usable_cores() < omp_get_num_procs();
        // OpenMP counts the machine's cores, and threads beyond a quota only take turns being throttled.
        if (!threads && has_quota) threads = std::min(before_, usable_cores());
        if (!threads) return;
        if (*threads < 1 || *threads > max_threads)
            fail(ErrorCode::bad_input, "there can be 1 to {} threads, not {}", max_threads, *threads);
        omp_set_num_threads(*threads);
    }
    ~ThreadLimit() { omp_set_num_threads(before_); }

private:
    int before_ = omp_get_max_threads();
};

}  // namespace nusselt
