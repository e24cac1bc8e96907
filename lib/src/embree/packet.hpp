#pragma once

#include "embree/device.hpp"
#include "rays/beam.hpp"

namespace nusselt::embree {

/// A square tile of a beam's grid, as a packet of rays.
struct Packet {
    static constexpr std::uint32_t side = 4;
    static constexpr std::uint32_t size = side * side;

    /// Makes the rays of the tile whose corner is (left, bottom). Those off the beam are not valid.
    void aim(const rays::Beam& beam, std::uint32_t left, std::uint32_t bottom, bool nudged = false);

    RTCRayHit16 rays{};
    alignas(64) std::array<int, size> valid{};
};

}  // namespace nusselt::embree
