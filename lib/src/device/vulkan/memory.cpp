#include "device/vulkan/memory.hpp"

#include "base/fault.hpp"

#include <algorithm>
#include <vector>

namespace nusselt::interop {

namespace {

constexpr auto opaque_fd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

void check(VkResult result, const char* call) {
    if (result != VK_SUCCESS)
        fail(result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY
                 ? FaultKind::out_of_memory
                 : FaultKind::broken,
             "{} gave Vulkan error {}", call, static_cast<int>(result));
}

template <typename Structure>
Structure blank(VkStructureType type) {
    Structure structure{};
    structure.sType = type;
    return structure;
}

VkInstance make_instance() {
    auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_1;
    auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
    return instance;
}

// Never destroyed: without an X server, NVIDIA's driver would take the process's EGL contexts with it.
VkInstance lasting_instance() {
    static VkInstance instance = make_instance();
    return instance;
}

VkPhysicalDevice find_device(VkInstance instance, const Uuid& device, const Uuid& driver) {
    std::uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
    std::vector<VkPhysicalDevice> candidates(count);
    check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()), "vkEnumeratePhysicalDevices");
    for (VkPhysicalDevice candidate : candidates) {
        auto ids = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
        auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
        properties.pNext = &ids;
        vkGetPhysicalDeviceProperties2(candidate, &properties);
        if (std::ranges::equal(ids.deviceUUID, device) && std::ranges::equal(ids.driverUUID, driver))
            return candidate;
    }
    fail(ErrorCode::path_unavailable, "no Vulkan driver matches OpenGL's");
}

std::shared_ptr<VkDevice_T> open_device(VkPhysicalDevice physical) {
    const float priority = 0;
    auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    const char* extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &extension;
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(physical, &info, nullptr, &device), "vkCreateDevice");
    return {device, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
}

VkMemoryRequirements requirements_for(VkDevice device, std::size_t bytes) {
    auto external =
        blank<VkExternalMemoryBufferCreateInfo>(VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
    external.handleTypes = opaque_fd;
    auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.pNext = &external;
    info.size = bytes;
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkBuffer buffer = VK_NULL_HANDLE;
    check(vkCreateBuffer(device, &info, nullptr, &buffer), "vkCreateBuffer");
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device, buffer, &requirements);
    vkDestroyBuffer(device, buffer, nullptr);
    return requirements;
}

}  // namespace

VulkanDevice::VulkanDevice(const Uuid& device, const Uuid& driver)
    : physical_(find_device(lasting_instance(), device, driver)), device_(open_device(physical_)) {}

VulkanDevice::Memory VulkanDevice::allocate(std::size_t bytes) const {
    const VkMemoryRequirements requirements = requirements_for(device_.get(), bytes);
    auto exported = blank<VkExportMemoryAllocateInfo>(VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    exported.handleTypes = opaque_fd;
    auto info = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    info.pNext = &exported;
    info.allocationSize = requirements.size;
    info.memoryTypeIndex = choose_memory_type(requirements.memoryTypeBits);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check(vkAllocateMemory(device_.get(), &info, nullptr, &memory), "vkAllocateMemory");
    return {
        {memory, [device = device_.get()](VkDeviceMemory owned) { vkFreeMemory(device, owned, nullptr); }},
        requirements.size};
}

int VulkanDevice::export_descriptor(const Memory& memory) const {
    const auto get =
        reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device_.get(), "vkGetMemoryFdKHR"));
    if (get == nullptr) fail(ErrorCode::path_unavailable, "Vulkan cannot export memory");
    auto info = blank<VkMemoryGetFdInfoKHR>(VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR);
    info.memory = memory.handle.get();
    info.handleType = opaque_fd;
    int descriptor = -1;
    check(get(device_.get(), &info, &descriptor), "vkGetMemoryFdKHR");
    return descriptor;
}

std::uint32_t VulkanDevice::choose_memory_type(std::uint32_t allowed) const {
    VkPhysicalDeviceMemoryProperties properties{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &properties);
    for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
        const bool on_device =
            (properties.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
        if (on_device && (allowed >> type & 1U) != 0) return type;
    }
    fail(ErrorCode::path_unavailable, "Vulkan has no device memory that it can export");
}

}  // namespace nusselt::interop
