// Plays cl_khr_external_memory_opaque_fd: the descriptor goes into a Vulkan device of our own, and is mapped.
// An acquire copies from there without waiting for OpenGL, just as a real one would not wait.
#include "layer/state.hpp"

#include <vulkan/vulkan_core.h>

#include <cstring>
#include <memory>
#include <string_view>

namespace nusselt::layer {

namespace {

class Vulkan {
public:
    Vulkan() {
        const VkApplicationInfo application{
            VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, nullptr, 0, nullptr, 0, VK_API_VERSION_1_1};
        const VkInstanceCreateInfo info{
            VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 0, nullptr, 0, nullptr};
        std::uint32_t count = 1;
        if (vkCreateInstance(&info, nullptr, &instance_) == VK_SUCCESS)
            vkEnumeratePhysicalDevices(instance_, &count, &physical_);
    }
    Vulkan(const Vulkan&) = delete;
    Vulkan& operator=(const Vulkan&) = delete;
    ~Vulkan() {
        if (device_ != nullptr) {
            vkFreeMemory(device_, memory_, nullptr);
            vkDestroyDevice(device_, nullptr);
        }
        vkDestroyInstance(instance_, nullptr);
    }

    [[nodiscard]] std::array<std::uint8_t, 16> uuid() const {
        VkPhysicalDeviceIDProperties ids{};
        ids.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES;
        VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids, {}};
        if (physical_ != nullptr) vkGetPhysicalDeviceProperties2(physical_, &properties);
        return std::to_array(ids.deviceUUID);
    }

    // Null if it fails.
    void* map(int descriptor, std::size_t size) {
        const float priority = 0;
        const char* extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
        const VkDeviceQueueCreateInfo queue{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const VkDeviceCreateInfo info{
            VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue, 0, nullptr, 1, &extension, nullptr};
        const VkImportMemoryFdInfoKHR source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
                                             VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, descriptor};
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &source, size, 0};
        void* bytes = nullptr;
        if (physical_ != nullptr && vkCreateDevice(physical_, &info, nullptr, &device_) == VK_SUCCESS &&
            vkAllocateMemory(device_, &allocation, nullptr, &memory_) == VK_SUCCESS) {
            vkMapMemory(device_, memory_, 0, size, 0, &bytes);
        }
        return bytes;
    }

private:
    VkInstance instance_ = nullptr;
    VkPhysicalDevice physical_ = nullptr;
    VkDevice device_ = nullptr;
    VkDeviceMemory memory_ = nullptr;
};

cl_mem CL_API_CALL import_buffer(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                 std::size_t size, void* host, cl_int* status) {
    if (!control().imports_memory || properties == nullptr ||
        properties[0] != CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR) {
        return next().clCreateBufferWithProperties(context, properties, flags, size, host, status);
    }
    require(host == nullptr &&
                (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0,
            "imported memory has no host pointer");
    const auto vulkan = std::make_shared<Vulkan>();
    void* bytes = vulkan->map(static_cast<int>(properties[1]), size);
    if (bytes == nullptr) return fail_with<cl_mem>(CL_INVALID_PROPERTY, status);
    cl_mem buffer = next().clCreateBuffer(context, flags, size, nullptr, status);
    if (buffer == nullptr) return nullptr;
    const auto fill = [vulkan, bytes, size, buffer](cl_command_queue queue) {
        std::vector<std::uint32_t> pixels(size / 4);
        std::memcpy(pixels.data(), bytes, 4 * pixels.size());
        permute(pixels);
        return next().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4 * pixels.size(), pixels.data(), 0,
                                           nullptr, nullptr);
    };
    const auto give_back = [bytes, size, buffer](cl_command_queue queue) {
        return next().clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, nullptr, nullptr);
    };
    add_shared(buffer, {fill, {}, give_back});
    return buffer;
}

void* CL_API_CALL look_up(cl_platform_id platform, const char* name) {
    if (control().imports_memory) {
        if (std::string_view(name) == "clEnqueueAcquireExternalMemObjectsKHR")
            return reinterpret_cast<void*>(acquire);
        if (std::string_view(name) == "clEnqueueReleaseExternalMemObjectsKHR")
            return reinterpret_cast<void*>(release);
    }
    return next().clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace

std::array<std::uint8_t, 16> vulkan_device_uuid() {
    static const auto uuid = Vulkan().uuid();
    return uuid;
}

void hook_external_memory(cl_icd_dispatch& table) {
    table.clCreateBufferWithProperties = import_buffer;
    table.clGetExtensionFunctionAddressForPlatform = look_up;
}

}  // namespace nusselt::layer
