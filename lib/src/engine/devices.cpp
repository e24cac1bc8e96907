#include <nusselt/devices.hpp>

#include "app_support.hpp"
#include "device/cl/device.hpp"
#include "device/cl/installed_drivers.hpp"
#include "device/gl/context.hpp"
#include "device/gl/glfw_context.hpp"

namespace nusselt {

std::vector<Device> opencl_devices() {
    return ocl::guarded([] {
        std::vector<Device> devices;
        for (const cl::Device& device : ocl::list_devices()) {
            const std::string platform = cl::Platform(ocl::platform_of(device)).getInfo<CL_PLATFORM_NAME>();
            devices.push_back({ocl::name_of(device), platform + " " + device.getInfo<CL_DRIVER_VERSION>(),
                               ocl::is_gpu(device)});
        }
        return devices;
    });
}

std::vector<Device> opengl_devices(GlContext context) {
    const auto open = [&]() -> std::vector<std::shared_ptr<gl::Context>> {
        if (context == GlContext::glfw) return {gl::make_glfw_context()};
        if (context == GlContext::current) return {gl::borrow_current_context()};
        return gl::make_all_egl_contexts();
    };
    std::vector<Device> devices;
    for (const auto& opened : open())
        devices.push_back({opened->renderer(), opened->version(), !opened->is_software()});
    return devices;
}

std::vector<std::string> broken_opencl_drivers() {
    return ocl::drivers_that_do_not_load();
}

bool start_glfw() {
    return gl::start_glfw();
}

}  // namespace nusselt
