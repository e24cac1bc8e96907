#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace nusselt::interop {

using Uuid = std::array<std::uint8_t, VK_UUID_SIZE>;

/// Vulkan's only job here: OpenGL and OpenCL can import memory, but neither can export it.
/// Everything throws Error.
class VulkanDevice {
public:
    VulkanDevice(const Uuid& device, const Uuid& driver);

    /// Device memory. It must go before the VulkanDevice does.
    struct Memory {
        std::shared_ptr<std::remove_pointer_t<VkDeviceMemory>> handle;
        std::size_t bytes;
    };

    [[nodiscard]] Memory allocate(std::size_t bytes) const;

    /// A new file descriptor, which the caller closes or hands to one importer.
    [[nodiscard]] int export_descriptor(const Memory& memory) const;

private:
    [[nodiscard]] std::uint32_t choose_memory_type(std::uint32_t allowed) const;

    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    std::shared_ptr<VkDevice_T> device_;
};

}  // namespace nusselt::interop
