#include "cl/device.hpp"

#include "util/fail.hpp"

#include <algorithm>

namespace nusselt::ocl {

std::vector<cl::Device> list_devices() {
    std::vector<cl::Platform> platforms;
    std::vector<cl::Device> devices;
    std::string reason = "no platform offers a device";
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        reason = error.err() == CL_PLATFORM_NOT_FOUND_KHR ? "no driver is installed" : to_error(error).what();
    }
    for (const cl::Platform& platform : platforms) {
        try {
            std::vector<cl::Device> own;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
            devices.insert(devices.end(), own.begin(), own.end());
        } catch (const cl::Error& error) {
            reason = to_error(error).what();
        }
    }
    if (devices.empty()) fail(ErrorCode::path_unavailable, "there is no OpenCL device: {}", reason);
    std::stable_partition(devices.begin(), devices.end(), is_gpu);
    return devices;
}

std::string name_of(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_NAME>();
}

// The type that the bindings give for this differs between their versions.
cl_platform_id platform_of(const cl::Device& device) {
    cl_platform_id platform = nullptr;
    check(clGetDeviceInfo(device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr),
          "clGetDeviceInfo");
    return platform;
}

bool is_gpu(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

bool has_extension(const cl::Device& device, std::string_view extension) {
    return fmt::format(" {} ", device.getInfo<CL_DEVICE_EXTENSIONS>()).find(fmt::format(" {} ", extension)) !=
           std::string::npos;
}

Queue::Queue(cl::Device chosen, std::span<const cl_context_properties> properties)
    : device(std::move(chosen)) {
    std::vector<cl_context_properties> all{CL_CONTEXT_PLATFORM,
                                           reinterpret_cast<cl_context_properties>(platform_of(device))};
    all.insert(all.end(), properties.begin(), properties.end());
    all.push_back(0);
    context = cl::Context(device, all.data());
    // The call of OpenCL 1.2 works on every driver; its successor does not.
    cl_int status = CL_SUCCESS;
    commands = cl::CommandQueue(clCreateCommandQueue(context(), device(), 0, &status));
    check(status, "clCreateCommandQueue");
}

cl::Program Queue::build(std::string_view source, const std::string& options) const {
    cl::Program program(context, std::string(source));
    try {
        program.build({device}, options.c_str());
    } catch (const cl::Error& error) {
        fail(ErrorCode::path_failed, "{} on {}:\n{}", to_error(error).what(), name_of(device),
             program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
    return program;
}

}  // namespace nusselt::ocl
