#include "device/cl/memory.hpp"

#include "base/numbers.hpp"
#include "device/cl/launches.hpp"

namespace nusselt::ocl {

cl::Buffer make_zeros(const Queue& queue, const cl::Program& program, std::size_t words) {
    cl::Buffer buffer(queue.context, CL_MEM_READ_WRITE, words * sizeof(cl_uint));
    Kernel clear(queue, program, "clear", 64);
    set_arguments(clear.handle, buffer, cl_ulong{words});
    Launches launches(queue);
    launches.launch(clear, {divide_up(words, 16)}, {bytes_of(buffer)});
    launches.wait();
    return buffer;
}

void Pinned::reserve(std::size_t size) {
    if (size <= size_) return;
    unmap();
    const std::size_t roomy = size + size / 2;
    buffer_ = cl::Buffer(queue_.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, roomy);
    bytes_ = queue_.commands.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, roomy);
    size_ = roomy;
}

void Pinned::unmap() {
    if (bytes_ == nullptr) return;
    clEnqueueUnmapMemObject(queue_.commands(), buffer_(), bytes_, 0, nullptr, nullptr);
    clFinish(queue_.commands());
    bytes_ = nullptr;
    size_ = 0;
}

}  // namespace nusselt::ocl
