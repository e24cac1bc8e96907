#pragma once

#include "base/non_copyable.hpp"
#include "device/cl/device.hpp"

namespace nusselt::ocl {

/// The program must include kernels/cl/clear.cl.
cl::Buffer make_zeros(const Queue& queue, const cl::Program& program, std::size_t words);

/// Host memory that the device can copy to and from directly, at several times the usual speed.
class Pinned : NonCopyable {
public:
    /// The queue must outlive this.
    explicit Pinned(const Queue& queue) : queue_(queue) {}
    ~Pinned() { unmap(); }

    /// What it held is lost if it has to grow.
    template <typename T>
    std::span<T> room_for(std::size_t count) {
        reserve(count * sizeof(T));
        return {static_cast<T*>(bytes_), count};
    }

private:
    void reserve(std::size_t size);
    void unmap();

    const Queue& queue_;
    cl::Buffer buffer_;
    void* bytes_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace nusselt::ocl
