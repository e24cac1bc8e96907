#pragma once

#include "base/non_copyable.hpp"
#include "device/cl/launches.hpp"
#include "device/cl/memory.hpp"
#include "job/rows/reduction.hpp"

namespace nusselt::ocl {

/// Sums by slot on the device, and their way to sparse rows on the host; see kernels/cl/sums.cl.
/// For each batch: open(), add(), and later wait() or download().
class RowSums : NonCopyable {
public:
    /// Builds `source` after sums.cl.
    static cl::Program build_with(const Queue& queue, std::string_view source, const std::string& options);

    /// The queue must outlive this.
    RowSums(const Queue& queue, const cl::Program& program, std::size_t slot_count, std::size_t max_views,
            std::size_t max_entries);
    ~RowSums();

    void open(const BatchLayout& layout);

    /// Queues a kernel that adds to the sums, and then the compaction. The kernel gets the given arguments,
    /// and after them its SUMS_PARAMETERS.
    template <typename... Args>
    void add(Kernel& kernel, const WorkSize& items, const Args&... args) {
        launch(kernel, items, args...);
        close();
    }

    void wait() { launches_.wait(); }
    /// Waits too.
    const RowBatch& download();

private:
    template <typename... Args>
    void launch(Kernel& kernel, const WorkSize& items, const Args&... args) {
        set_arguments(kernel.handle, args..., slot_count_, totals_, marks_, ledger_);
        launches_.launch(kernel, items, {bytes_of(args)..., bytes_of(totals_), bytes_of(marks_)});
    }
    void close();

    const Queue& queue_;
    Launches launches_{queue_};
    Kernel compact_;
    cl_uint slot_count_;
    std::size_t max_views_;
    std::size_t max_entries_;
    std::size_t view_count_ = 0;
    std::size_t segment_count_ = 0;

    cl::Buffer totals_;
    cl::Buffer marks_;
    cl::Buffer ledger_;
    cl::Buffer slots_;
    cl::Buffer sums_;
    Pinned ledger_memory_{queue_};
    Pinned slot_memory_{queue_};
    Pinned sum_memory_{queue_};
    std::span<cl_uint4> host_ledger_;
    RowBatch rows_;
};

}  // namespace nusselt::ocl
