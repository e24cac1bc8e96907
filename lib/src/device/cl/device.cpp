#include "device/cl/device.hpp"

#include "device/cl/installed_drivers.hpp"
#include "device/cl/program_cache.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace nusselt::ocl {

namespace {

std::vector<cl::Device> all_devices() {
    // While one thread starts PoCL, it tells any other that it has no device.
    static std::mutex starting;
    const std::scoped_lock guard(starting);
    std::vector<cl::Platform> platforms;
    std::vector<cl::Device> devices;
    std::string reason = "no platform offers a device";
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        reason = error.err() == CL_PLATFORM_NOT_FOUND_KHR ? "no driver is installed, or none finds a device"
                                                          : to_error(error).what();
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
    if (devices.empty()) {
        const std::vector<std::string> broken = drivers_that_do_not_load();
        fail(ErrorCode::path_unavailable, "there is no OpenCL device: {}",
             broken.empty() ? reason : fmt::format("{}", fmt::join(broken, "; ")));
    }
    std::stable_partition(devices.begin(), devices.end(), is_gpu);
    return devices;
}

// The call of OpenCL 1.2 works on every driver; its successor does not.
cl::CommandQueue make_commands(const cl::Context& context, const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue commands(clCreateCommandQueue(context(), device(), 0, &status));
    check(status, "clCreateCommandQueue");
    return commands;
}

}  // namespace

std::vector<cl::Device> list_devices(std::string_view wanted) {
    const std::vector<cl::Device> all = all_devices();
    const bool by_number =
        !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string_view::npos;
    std::vector<cl::Device> devices;
    std::string list;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string name = name_of(all[i]);
        if (by_number ? wanted == std::to_string(i)
                      : lower_case(name).find(lower_case(wanted)) != std::string::npos)
            devices.push_back(all[i]);
        list += fmt::format("{}{}: {}", i > 0 ? ", " : "", i, name);
    }
    if (devices.empty())
        fail(ErrorCode::path_unavailable, "there is no OpenCL device '{}', only {}", wanted, list);
    return devices;
}

cl::Device choose_device(std::string_view wanted, bool needs_gpu) {
    cl::Device device = list_devices(wanted).front();
    if (needs_gpu && !is_gpu(device))
        fail(ErrorCode::path_unavailable, "OpenCL has no GPU, only {}", name_of(device));
    return device;
}

std::optional<std::array<std::uint8_t, 16>> uuid_of(const cl::Device& device) {
    if (!has_extension(device, "cl_khr_device_uuid")) return {};
    std::array<std::uint8_t, 16> uuid{};
    check(clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr),
          "clGetDeviceInfo");
    return uuid;
}

std::size_t group_size_for(const cl::Device& device) {
    // The compaction keeps a word for each work item, and compilers keep some local memory for themselves.
    const std::size_t local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    const auto size = std::min<std::size_t>({128, device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                             device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0),
                                             local_bytes / (2 * sizeof(cl_uint))});
    if (size == 0)
        fail(ErrorCode::path_unavailable, "{} has only {} bytes of local memory", name_of(device),
             local_bytes);
    return std::bit_floor(size);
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

std::string defines_for_arithmetic(const cl::Device& device) {
    constexpr cl_uint nvidia = 0x10DE;
    const bool has_fma = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0;
    return fmt::format("{}{}", has_fma ? "" : " -DFMA_IS_EMULATED",
                       device.getInfo<CL_DEVICE_VENDOR_ID>() == nvidia ? " -DON_NVIDIA" : "");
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
    commands = make_commands(context, device);
}

Queue Queue::sibling() const {
    Queue other = *this;
    other.commands = make_commands(context, device);
    return other;
}

cl::Buffer Queue::upload_bytes(std::span<const std::byte> bytes) const {
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes.size());
    overwrite(buffer, 0, bytes);
    return buffer;
}

// No checksum of a row would show that its scene is missing, so the end of the copy is read back. Recycled
// memory may end the same from the job before, so that is first seen to change.
void Queue::overwrite(const cl::Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) const {
    const std::size_t end = offset + bytes.size();
    const std::size_t end_size = std::min<std::size_t>(bytes.size(), 64);
    const auto write_up_to_end = [&](std::span<const std::byte> part) {
        commands.enqueueWriteBuffer(buffer, CL_TRUE, end - part.size(), part.size(), part.data());
        std::vector<std::byte> arrived(end_size, ~part.back());
        commands.enqueueReadBuffer(buffer, CL_TRUE, end - end_size, end_size, arrived.data());
        if (!std::equal(arrived.begin(), arrived.end(), part.last(end_size).begin()))
            fail(FaultKind::lost_work, "a copy of {} bytes to the device was lost", bytes.size());
    };
    write_up_to_end(std::vector<std::byte>(end_size, ~bytes.back()));
    write_up_to_end(bytes);
}

cl::Program Queue::build(std::string_view source, const std::string& options) const {
    const cl::Platform platform(platform_of(device));
    const ProgramCache cache(fmt::format("{}\n{}\n{}\n{}\n{}", platform.getInfo<CL_PLATFORM_VERSION>(),
                                         name_of(device), device.getInfo<CL_DRIVER_VERSION>(), options,
                                         source));
    if (const auto binary = cache.load()) {
        try {
            cl::Program program(context, {device}, {*binary});
            program.build({device}, options.c_str());
            return program;
        } catch (const cl::Error&) {
            // The driver no longer takes it. It is replaced below.
        }
    }
    cl::Program program(context, std::string(source));
    try {
        program.build({device}, options.c_str());
    } catch (const cl::Error& error) {
        fail(FaultKind::unfit, "{} on {}:\n{}", to_error(error).what(), name_of(device),
             program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
    // For a CPU, asking for the binary compiles it all a second time, and the driver has its own cache.
    if (is_gpu(device)) cache.store(program.getInfo<CL_PROGRAM_BINARIES>().front());
    return program;
}

}  // namespace nusselt::ocl
