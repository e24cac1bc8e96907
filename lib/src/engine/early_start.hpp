#pragma once

#include "engine/backend_chooser.hpp"

#include <omp.h>

#include <future>

namespace nusselt {

/// Returns `work()`, which needs no device. Meanwhile this thread starts the path that suits the job, since a
/// GPU's driver takes some tenths of a second.
template <typename Work>
auto while_starting(BackendChooser& chooser, const Job& job, const Work& work) {
    const int threads = omp_get_max_threads();
    if (threads < 4) return work();
    auto result = std::async(std::launch::async, [&] {
        omp_set_num_threads(threads);
        return work();
    });
    Report ignored;
    chooser.choose(job, ignored);
    return result.get();
}

}  // namespace nusselt
