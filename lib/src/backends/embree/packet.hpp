#pragma once

#include "backends/beams/beam.hpp"
#include "device/embree/device.hpp"

#include <type_traits>

namespace nusselt::embree {

/// A few of a beam's rays: 16 where the processor has vectors that wide, and otherwise 8.
template <std::uint32_t Size>
struct Packet {
    static constexpr std::uint32_t size = Size;

    /// Makes the rays from number `first` on, which is a multiple of the size, and marks them valid.
    void aim(const rays::Beam& beam, std::uint32_t first, bool nudged = false);

    /// Finds the nearest hits of the valid rays, which come from this beam.
    void intersect(RTCScene scene, const rays::Beam& beam);

    std::conditional_t<Size == 16, RTCRayHit16, RTCRayHit8> rays{};
    alignas(64) std::array<int, Size> valid{};
};

extern template struct Packet<8>;
extern template struct Packet<16>;

}  // namespace nusselt::embree
