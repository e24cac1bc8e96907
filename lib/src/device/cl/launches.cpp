#include "device/cl/launches.hpp"

#include "base/numbers.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace nusselt::ocl {

Kernel::Kernel(const Queue& queue, const cl::Program& program, const char* function, std::size_t wanted_group)
    : name(function),
      handle(program, function),
      max_group(handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue.device)),
      group(std::bit_floor(std::min({wanted_group, max_group, group_size_for(queue.device)}))) {
    if (group == 0)
        fail(ErrorCode::path_unavailable, "{} has no room for the kernel {}", name_of(queue.device), name);
}

void Launches::begin(std::size_t views, std::size_t room) {
    views_ = views;
    room_ = room;
    launches_.clear();
}

void Launches::launch(const Kernel& kernel, WorkSize items,
                      std::initializer_list<std::size_t> argument_bytes) {
    items.x = divide_up(items.x, kernel.group) * kernel.group;
    launches_.push_back({&kernel, items,
                         std::accumulate(argument_bytes.begin(), argument_bytes.end(), std::size_t{0}),
                         std::max(argument_bytes)});
    try {
        queue_.commands.enqueueNDRangeKernel(kernel.handle, cl::NullRange, {items.x, items.y, items.z},
                                             {kernel.group, 1, 1}, nullptr, &launches_.back().event);
    } catch (const cl::Error& error) {
        explain(error, launches_.back());
    }
}

void Launches::wait() {
    if (launches_.empty()) return;
    const cl_int queue_status = clFinish(queue_.commands());
    for (const Launch& launch : launches_) {
        cl_int status = CL_COMPLETE;
        clGetEventInfo(launch.event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        if (status < 0) explain(cl::Error(status, "the event of a launch"), launch);
    }
    if (queue_status != CL_SUCCESS) explain(cl::Error(queue_status, "clFinish"), launches_.front());
    launches_.clear();
}

void Launches::explain(const cl::Error& error, const Launch& launch) const {
    const Fault fault = to_error(error);
    const Kernel& kernel = *launch.kernel;
    const std::size_t memory = queue_.device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    const std::size_t largest = queue_.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    const bool size_refused = error.err() == CL_INVALID_WORK_GROUP_SIZE ||
                              error.err() == CL_INVALID_WORK_ITEM_SIZE ||
                              error.err() == CL_INVALID_GLOBAL_WORK_SIZE;
    const bool crowded = launch.bytes > memory / 2 || launch.max_buffer > largest;
    const auto mebibytes = [](std::size_t bytes) { return divide_up(bytes, mebibyte); };
    std::string_view lacks_memory = crowded ? "Likely" : "Not unless other programs fill it";
    if (fault.kind() == FaultKind::out_of_memory) lacks_memory = "Yes, says the driver";
    fail(fault.kind(),
         "{} for the kernel {}.\n"
         "  An access out of bounds? {}: the buffers have room for {} views and the batch has {}, and every "
         "ID is "
         "clamped before it becomes an index.\n"
         "  The work size? {}: {} x {} x {} items in groups of {}, where the driver allows groups of {}.\n"
         "  Memory? {}: the kernel's buffers take {} of {} MiB, and the largest {} where {} are allowed.",
         fault.what(), kernel.name, views_ <= room_ ? "Not by its sizes" : "Yes", room_, views_,
         size_refused ? "Yes, says the driver" : "No", launch.items.x, launch.items.y, launch.items.z,
         kernel.group, kernel.max_group, lacks_memory, mebibytes(launch.bytes), mebibytes(memory),
         mebibytes(launch.max_buffer), mebibytes(largest));
}

}  // namespace nusselt::ocl
