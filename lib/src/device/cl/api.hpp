// The Khronos C++ bindings, with exceptions. We call nothing newer than OpenCL 1.2, except to import memory.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "base/fault.hpp"

namespace nusselt::ocl {

/// The call that failed, with the name and the number of its status.
Fault to_error(const cl::Error& error);

/// Throws cl::Error, as the bindings do, for a call to the C interface.
inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw cl::Error(status, call);
}

/// Runs `work`, and turns the bindings' exceptions into ours.
template <typename Work>
auto guarded(const Work& work) {
    try {
        return work();
    } catch (const cl::Error& error) {
        throw to_error(error);
    }
}

/// Sets a kernel's arguments, in order.
template <typename... Args>
void set_arguments(cl::Kernel& kernel, const Args&... args) {
    cl_uint index = 0;
    (kernel.setArg(index++, args), ...);
}

}  // namespace nusselt::ocl
