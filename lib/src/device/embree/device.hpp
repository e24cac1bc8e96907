// Embree 3 and 4 differ in little that we use.
#pragma once

#if NUSSELT_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>
#include <string_view>

namespace nusselt::embree {

class Device {
public:
    /// It builds with as many threads as OpenMP has now. Throws Error (path_unavailable).
    Device();

    [[nodiscard]] RTCDevice get() const { return handle_.get(); }
    [[nodiscard]] bool has_packets_of_16() const;
    /// Throws Error (path_failed) if Embree has an error pending on this thread.
    void check(std::string_view doing) const;

private:
    std::shared_ptr<RTCDeviceTy> handle_;
};

}  // namespace nusselt::embree
