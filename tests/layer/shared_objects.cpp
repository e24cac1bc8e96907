// Who holds a shared object, and the launches that use one.
#include "layer/state.hpp"

#include <cstring>
#include <mutex>

namespace nusselt::layer {

namespace {

std::mutex lock;
std::map<cl_mem, SharedObject> objects;
std::map<std::pair<cl_kernel, cl_uint>, cl_mem> shared_arguments;

cl_int CL_API_CALL retain_memory(cl_mem memory) {
    const std::scoped_lock guard(lock);
    if (objects.contains(memory)) ++objects[memory].references;
    return next().clRetainMemObject(memory);
}

cl_int CL_API_CALL release_memory(cl_mem memory) {
    const std::scoped_lock guard(lock);
    const auto found = objects.find(memory);
    if (found != objects.end() && --found->second.references == 0) {
        require(!found->second.acquired, "a shared object was destroyed while acquired");
        if (found->second.check_release) found->second.check_release();
        objects.erase(found);
        std::erase_if(shared_arguments, [&](const auto& argument) { return argument.second == memory; });
        --control().live_shared_objects;
    }
    return next().clReleaseMemObject(memory);
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    const std::scoped_lock guard(lock);
    cl_mem memory = nullptr;
    if (size == sizeof(cl_mem) && value != nullptr) std::memcpy(&memory, value, size);
    shared_arguments.erase({kernel, index});
    if (objects.contains(memory)) shared_arguments[{kernel, index}] = memory;
    return next().clSetKernelArg(kernel, index, size, value);
}

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                          const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                          cl_uint wait_count, const cl_event* waits, cl_event* event) {
    const std::scoped_lock guard(lock);
    for (const auto& [argument, memory] : shared_arguments) {
        require(argument.first != kernel || objects[memory].acquired,
                "a kernel used an object that was not acquired");
    }
    require(offset == nullptr && local != nullptr && wait_count == 0 && waits == nullptr,
            "a launch has a form that the layer does not play");
    return launch_with_faults(queue, kernel, {global, global + dimensions}, local, event);
}

}  // namespace

void add_shared(cl_mem memory, SharedObject object) {
    const std::scoped_lock guard(lock);
    objects[memory] = std::move(object);
    ++control().live_shared_objects;
}

cl_int CL_API_CALL acquire(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                           const cl_event* waits, cl_event* event) {
    const std::scoped_lock guard(lock);
    for (cl_mem memory : std::span(memories, count)) {
        if (!objects.contains(memory)) return CL_INVALID_MEM_OBJECT;
        SharedObject& object = objects[memory];
        require(!object.acquired, "an object was acquired twice");
        object.acquired = true;
        ++control().acquires;
        if (fires("skip_acquire")) continue;
        if (const cl_int status = object.fill(queue); status != CL_SUCCESS) return status;
    }
    return next().clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

cl_int CL_API_CALL release(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                           const cl_event* waits, cl_event* event) {
    const std::scoped_lock guard(lock);
    for (cl_mem memory : std::span(memories, count)) {
        if (!objects.contains(memory)) return CL_INVALID_MEM_OBJECT;
        require(objects[memory].acquired, "an object was released that was not acquired");
        objects[memory].acquired = false;
        if (!objects[memory].give_back || fires("skip_release")) continue;
        if (const cl_int status = objects[memory].give_back(queue); status != CL_SUCCESS) return status;
    }
    return next().clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

void hook_shared_objects(cl_icd_dispatch& table) {
    table.clRetainMemObject = retain_memory;
    table.clReleaseMemObject = release_memory;
    table.clSetKernelArg = set_argument;
    table.clEnqueueNDRangeKernel = launch;
}

}  // namespace nusselt::layer
