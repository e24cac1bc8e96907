#pragma once

#include "device/cl/api.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace nusselt::ocl {

/// The devices of every platform, GPUs first; with `wanted`, those of that number or with that in their name.
/// Throws Error (path_unavailable) if there is none.
std::vector<cl::Device> list_devices(std::string_view wanted = {});

/// The first of those. With `needs_gpu`, it must be one.
cl::Device choose_device(std::string_view wanted, bool needs_gpu);

std::string name_of(const cl::Device& device);
cl_platform_id platform_of(const cl::Device& device);
bool is_gpu(const cl::Device& device);
/// Options for the compiler, each with a space before it; see kernels/cl/bvh.cl.
std::string defines_for_arithmetic(const cl::Device& device);
bool has_extension(const cl::Device& device, std::string_view extension);

std::optional<std::array<std::uint8_t, 16>> uuid_of(const cl::Device& device);
/// The largest work group that we would launch there. Throws Error (path_unavailable) if none fits.
std::size_t group_size_for(const cl::Device& device);

/// A device in use: its context, and an in-order queue.
struct Queue {
    /// `properties` are pairs of name and value for the context, besides the platform.
    explicit Queue(cl::Device chosen, std::span<const cl_context_properties> properties = {});

    /// Another queue in the same context.
    [[nodiscard]] Queue sibling() const;

    /// From the cache on disk, if it is there. Throws Fault (unfit) with the build log.
    [[nodiscard]] cl::Program build(std::string_view source, const std::string& options) const;

    /// A new buffer with a copy of the values, of which there must be some. Throws Fault (lost_work) if the
    /// copy does not arrive.
    template <typename Values>
    [[nodiscard]] cl::Buffer upload(const Values& values) const {
        return upload_bytes(std::as_bytes(std::span(values)));
    }
    [[nodiscard]] cl::Buffer upload_bytes(std::span<const std::byte> bytes) const;
    /// The same into a buffer that exists, from this byte on.
    void overwrite(const cl::Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) const;

    cl::Device device;
    cl::Context context;
    cl::CommandQueue commands;
};

}  // namespace nusselt::ocl
