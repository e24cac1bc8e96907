#pragma once

#include "layer/control.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstdint>
#include <functional>
#include <map>
#include <span>

namespace nusselt::layer {

/// The driver under us.
const cl_icd_dispatch& next();

/// An ordinary memory object that plays a shared one.
struct SharedObject {
    std::function<cl_int(cl_command_queue)> fill;  ///< Copies what OpenGL has.
    std::function<void()> check_release;
    std::function<cl_int(cl_command_queue)> give_back{};  ///< Copies what OpenCL has written.
    bool acquired = false;
    int references = 1;
};

void add_shared(cl_mem memory, SharedObject object);
cl_int CL_API_CALL acquire(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                           const cl_event* waits, cl_event* event);
cl_int CL_API_CALL release(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                           const cl_event* waits, cl_event* event);

void require(bool kept, const char* rule);
void note_fault();
/// Counts a chance for a fault of this kind, and says whether it fires.
bool fires(std::string_view kind, std::string_view kernel = {});
cl_int launch_with_faults(cl_command_queue queue, cl_kernel kernel, std::vector<std::size_t> global,
                          const std::size_t* local, cl_event* event);
/// Loses the OpenGL context that is current, if any.
void lose_gl_context();
/// As the calls that get information do.
cl_int answer(const void* value, std::size_t size, std::size_t room, void* out, std::size_t* size_out);

/// Applies Traits::channel_of_byte, and the fault that spoils IDs.
void permute(std::span<std::uint32_t> pixels);

template <typename Result>
Result fail_with(cl_int code, cl_int* status) {
    if (status != nullptr) *status = code;
    return nullptr;
}

// Each part fills in the calls that it takes over.
void hook_faults(cl_icd_dispatch& table);
void hook_shared_objects(cl_icd_dispatch& table);
void hook_gl_sharing(cl_icd_dispatch& table);
void hook_external_memory(cl_icd_dispatch& table);

/// Of the first Vulkan device, which the OpenCL device then claims to be.
std::array<std::uint8_t, 16> vulkan_device_uuid();

}  // namespace nusselt::layer
