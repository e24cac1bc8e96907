#pragma once

#include "cl/api.hpp"

#include <span>
#include <string_view>

namespace nusselt::ocl {

/// The devices of every platform, GPUs first. Throws Error (path_unavailable) if there is none.
std::vector<cl::Device> list_devices();

std::string name_of(const cl::Device& device);
cl_platform_id platform_of(const cl::Device& device);
bool is_gpu(const cl::Device& device);
bool has_extension(const cl::Device& device, std::string_view extension);

/// A device in use: its context, and an in-order queue.
struct Queue {
    /// `properties` are pairs of name and value for the context, besides the platform.
    explicit Queue(cl::Device chosen, std::span<const cl_context_properties> properties = {});

    /// Throws Error (path_failed) with the build log.
    [[nodiscard]] cl::Program build(std::string_view source, const std::string& options) const;

    cl::Device device;
    cl::Context context;
    cl::CommandQueue commands;
};

}  // namespace nusselt::ocl
