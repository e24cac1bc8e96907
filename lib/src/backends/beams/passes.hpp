#pragma once

#include "job/task.hpp"

namespace nusselt::rays {

/// Reaches a task's tolerance with rays. Each row is traced in independent passes, whose scatter gives its
/// error, and with more rays until that is small enough. `trace` does the passes of a task.
void trace_to_tolerance(const Task& task, const std::function<void(const Task&, const RowSink&)>& trace,
                        const RowSink& sink);

}  // namespace nusselt::rays
