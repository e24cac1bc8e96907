#include "device/embree/device.hpp"

#include "base/fail.hpp"

#include <omp.h>

namespace nusselt::embree {

Device::Device() {
    RTCDevice device = rtcNewDevice(fmt::format("threads={}", omp_get_max_threads()).c_str());
    if (device == nullptr) {
        fail(ErrorCode::path_unavailable, "Embree does not start (error {})",
             static_cast<int>(rtcGetDeviceError(nullptr)));
    }
    handle_.reset(device, rtcReleaseDevice);
    if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED) != 0) {
        fail(ErrorCode::path_unavailable, "this build of Embree cannot see back faces");
    }
}

void Device::check(std::string_view doing) const {
    const RTCError error = rtcGetDeviceError(get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        fail(ErrorCode::path_failed, "Embree gave error {} while {}", static_cast<int>(error), doing);
}

bool Device::has_packets_of_16() const {
    return rtcGetDeviceProperty(get(), RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) != 0;
}

}  // namespace nusselt::embree
