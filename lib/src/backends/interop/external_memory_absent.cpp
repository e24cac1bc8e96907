// Stands in for external_memory.cpp in a build without Vulkan.
#include "backends/interop/transport.hpp"

#include "base/fail.hpp"

namespace nusselt::interop {

std::unique_ptr<ImageTransport> make_external_memory(const gl::Context& /*context*/,
                                                     const cl::Device& /*device*/, IdEncoding /*encoding*/) {
    fail(ErrorCode::path_unavailable, "Nusselt was built without Vulkan");
}

}  // namespace nusselt::interop
