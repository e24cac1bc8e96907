// The faults of launches, queues, copies, builds and allocations.
#include "layer/state.hpp"

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <mutex>
#include <set>

namespace nusselt::layer {

namespace {

std::mutex faults_lock;

class DeadQueues {
public:
    void set(cl_command_queue queue, bool is_dead) {
        const std::scoped_lock lock(faults_lock);
        is_dead ? void(queues_.insert(queue)) : void(queues_.erase(queue));
    }
    bool contains(cl_command_queue queue) const {
        const std::scoped_lock lock(faults_lock);
        return queues_.contains(queue);
    }

private:
    std::set<cl_command_queue> queues_;
} dead_queues;

cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                          cl_command_queue_properties properties, cl_int* status) {
    cl_command_queue queue = next().clCreateCommandQueue(context, device, properties, status);
    dead_queues.set(queue, false);
    return queue;
}

cl_int CL_API_CALL finish(cl_command_queue queue) {
    const cl_int status = next().clFinish(queue);
    return dead_queues.contains(queue) ? CL_INVALID_COMMAND_QUEUE : status;
}

cl_event failed_event(cl_command_queue queue) {
    cl_context context = nullptr;
    next().clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    cl_event event = next().clCreateUserEvent(context, nullptr);
    next().clSetUserEventStatus(event, CL_OUT_OF_RESOURCES);
    return event;
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                               std::size_t size, void* data, cl_uint wait_count, const cl_event* waits,
                               cl_event* event) {
    if (dead_queues.contains(queue)) return CL_INVALID_COMMAND_QUEUE;
    if (fires("drop_read")) return next().clFinish(queue);
    return next().clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, wait_count, waits, event);
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                                 cl_int* status) {
    if (size > control().fault.limit && fires("allocation"))
        return fail_with<cl_mem>(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    return next().clCreateBuffer(context, flags, size, host, status);
}

cl_program CL_API_CALL create_program(cl_context context, cl_uint /*count*/, const char** texts,
                                      const std::size_t* lengths, cl_int* status) {
    const Fault& fault = control().fault;
    std::string source(texts[0], lengths[0]);
    const std::size_t place = source.find(fault.old_code);
    if (place != std::string::npos && fires("edit_code"))
        source.replace(place, fault.old_code.size(), fault.new_code);
    const char* text = source.c_str();
    return next().clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int CL_API_CALL kernel_limits(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                 std::size_t room, void* out, std::size_t* size) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE && fires("kernel_group"))
        return answer(&control().fault.limit, sizeof(std::size_t), room, out, size);
    return next().clGetKernelWorkGroupInfo(kernel, device, name, room, out, size);
}

bool is_on_first_device(cl_command_queue queue) {
    cl_device_id device = nullptr;
    next().clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
    static cl_device_id first = device;
    return device == first;
}

bool is_beyond_the_device(std::size_t group) {
    const Fault& fault = control().fault;
    if (fault.kind == "work_group" || fault.kind == "kernel_group") return group > fault.limit;
    return fault.kind == "local_memory" && 4 * group > fault.limit;
}

}  // namespace

void note_fault() {
    ++control().faults_fired;
    if (const char* log = secure_getenv("NUSSELT_LAYER_LOG")) std::ofstream(log, std::ios::app) << "fired\n";
}

bool fires(std::string_view kind, std::string_view kernel) {
    const std::scoped_lock lock(faults_lock);
    Fault& fault = control().fault;
    if (fault.kind != kind || !kernel.starts_with(fault.kernel)) return false;
    if (fault.after-- > 0 || fault.times-- <= 0) return false;
    note_fault();
    return true;
}

cl_int launch_with_faults(cl_command_queue queue, cl_kernel kernel, std::vector<std::size_t> global,
                          const std::size_t* local, cl_event* event) {
    std::array<char, 64> letters{};
    next().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, letters.size(), letters.data(), nullptr);
    const std::string_view name = letters.data();
    ++control().launches;
    require(!is_beyond_the_device(local[0]), "a launch was too large for the device");

    if (dead_queues.contains(queue)) return CL_INVALID_COMMAND_QUEUE;
    if (fires("refuse_launch", name)) return CL_OUT_OF_RESOURCES;
    if (fires("crash", name)) std::raise(SIGKILL);
    while (fires("hang", name)) pause();
    if (is_on_first_device(queue) && fires("slow_launch", name))
        usleep(static_cast<useconds_t>(1000 * control().fault.limit));
    if (fires("kill_queue", name)) dead_queues.set(queue, true);
    if (fires("reset_gpu", name)) {
        dead_queues.set(queue, true);
        lose_gl_context();
    }
    if (fires("drop_launch", name) || dead_queues.contains(queue))
        return next().clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    if (fires("fail_event", name)) {
        if (event != nullptr) *event = failed_event(queue);
        return CL_SUCCESS;
    }
    const std::size_t axis = global[0] >= 2 * local[0] ? 0 : 1;
    if (global[axis] >= 2 * local[axis] && fires("halve_launch", name))
        global[axis] = global[axis] / local[axis] / 2 * local[axis];
    return next().clEnqueueNDRangeKernel(queue, kernel, static_cast<cl_uint>(global.size()), nullptr,
                                         global.data(), local, 0, nullptr, event);
}

void hook_faults(cl_icd_dispatch& table) {
    table.clCreateCommandQueue = create_queue;
    table.clFinish = finish;
    table.clEnqueueReadBuffer = read_buffer;
    table.clCreateBuffer = create_buffer;
    table.clCreateProgramWithSource = create_program;
    table.clGetKernelWorkGroupInfo = kernel_limits;
}

}  // namespace nusselt::layer
