#pragma once

#include "embree/device.hpp"
#include "rays/beam.hpp"

namespace nusselt::embree {

/// A few of a beam's rays. Embree has true packets of eight on most processors, and of sixteen on few.
struct Packet {
    static constexpr std::uint32_t size = 8;

    /// Makes the rays from number `first` on, which is a multiple of the size, and marks them valid.
    void aim(const rays::Beam& beam, std::uint32_t first, bool nudged = false);

    RTCRayHit8 rays{};
    alignas(64) std::array<int, size> valid{};
};

}  // namespace nusselt::embree
