#pragma once

#include "device/cl/device.hpp"

namespace nusselt::ocl {

/// A kernel, with a work group that it and its device allow. That never changes, since some drivers compile
/// anew for each size.
struct Kernel {  // NOLINT(bugprone-exception-escape): assigning an OpenCL handle may throw
    Kernel(const Queue& queue, const cl::Program& program, const char* function, std::size_t wanted_group);

    const char* name;
    cl::Kernel handle;
    std::size_t max_group;
    std::size_t group;
};

/// Work items. Groups lie along x, which is rounded up to a whole number of them.
struct WorkSize {
    std::size_t x;
    std::size_t y = 1;
    std::size_t z = 1;
};

/// What a kernel's argument takes on the device.
template <typename Argument>
std::size_t bytes_of(const Argument& argument) {
    std::size_t bytes = 0;
    if constexpr (std::is_base_of_v<cl::Memory, Argument>) {
        if (argument() != nullptr) clGetMemObjectInfo(argument(), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    }
    return bytes;
}

/// The launches of one batch. If one fails, the Fault says whether bounds, the work size or memory can be
/// the cause.
class Launches {
public:
    explicit Launches(const Queue& queue) : queue_(queue) {}

    /// Starts a batch of so many views, in buffers with room for so many.
    void begin(std::size_t views, std::size_t room);
    /// The kernel's arguments must be set, and it must stay until wait().
    void launch(const Kernel& kernel, WorkSize items, std::initializer_list<std::size_t> argument_bytes);
    /// Waits for the queue, and looks at how each launch ended.
    void wait();

private:
    struct Launch {
        const Kernel* kernel;
        WorkSize items;
        std::size_t bytes;
        std::size_t max_buffer;
        cl::Event event{};
    };

    [[noreturn]] void explain(const cl::Error& error, const Launch& launch) const;

    const Queue& queue_;
    std::size_t views_ = 0;
    std::size_t room_ = 0;
    std::vector<Launch> launches_;
};

}  // namespace nusselt::ocl
