#include "device/cl/api.hpp"

#include <fmt/core.h>

namespace nusselt::ocl {

namespace {

std::string_view name_of_status(cl_int status) {
#define NUSSELT_NAME(code) \
    case code: return #code;
    switch (status) {
        NUSSELT_NAME(CL_DEVICE_NOT_FOUND)
        NUSSELT_NAME(CL_DEVICE_NOT_AVAILABLE)
        NUSSELT_NAME(CL_COMPILER_NOT_AVAILABLE)
        NUSSELT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        NUSSELT_NAME(CL_OUT_OF_RESOURCES)
        NUSSELT_NAME(CL_OUT_OF_HOST_MEMORY)
        NUSSELT_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
        NUSSELT_NAME(CL_BUILD_PROGRAM_FAILURE)
        NUSSELT_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        NUSSELT_NAME(CL_INVALID_VALUE)
        NUSSELT_NAME(CL_INVALID_PLATFORM)
        NUSSELT_NAME(CL_INVALID_DEVICE)
        NUSSELT_NAME(CL_INVALID_CONTEXT)
        NUSSELT_NAME(CL_INVALID_COMMAND_QUEUE)
        NUSSELT_NAME(CL_INVALID_MEM_OBJECT)
        NUSSELT_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
        NUSSELT_NAME(CL_INVALID_IMAGE_SIZE)
        NUSSELT_NAME(CL_INVALID_BINARY)
        NUSSELT_NAME(CL_INVALID_KERNEL_ARGS)
        NUSSELT_NAME(CL_INVALID_WORK_GROUP_SIZE)
        NUSSELT_NAME(CL_INVALID_WORK_ITEM_SIZE)
        NUSSELT_NAME(CL_INVALID_OPERATION)
        NUSSELT_NAME(CL_INVALID_GL_OBJECT)
        NUSSELT_NAME(CL_INVALID_BUFFER_SIZE)
        NUSSELT_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
        NUSSELT_NAME(CL_INVALID_PROPERTY)
        NUSSELT_NAME(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)
        NUSSELT_NAME(CL_PLATFORM_NOT_FOUND_KHR)
        default: return "an unlisted status";
    }
#undef NUSSELT_NAME
}

}  // namespace

Fault to_error(const cl::Error& error) {
    const cl_int status = error.err();
    const bool lacks_memory =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_INVALID_BUFFER_SIZE ||
        (status == CL_OUT_OF_RESOURCES && std::string_view(error.what()).starts_with("clCreateBuffer"));
    return {lacks_memory ? FaultKind::out_of_memory : FaultKind::broken,
            fmt::format("{} gave {} ({})", error.what(), name_of_status(status), status)};
}

}  // namespace nusselt::ocl
