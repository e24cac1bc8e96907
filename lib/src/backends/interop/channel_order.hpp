#pragma once

#include "job/rows/reduction.hpp"

#include <string>

namespace nusselt::interop {

/// How the four bytes of a pixel arrive at the reduction. What a driver says of this is not trusted.
class ChannelOrder {
public:
    /// Pixels to send. With 256 or more, every channel takes every value.
    static std::vector<std::uint32_t> pattern(std::size_t count);

    /// Throws Error (path_failed) unless `received` is the pattern with its bytes in some one order.
    static ChannelOrder detect(std::span<const std::uint32_t> received);

    /// Such as "BGRA", from the lowest byte up.
    [[nodiscard]] std::string name() const;

    /// The places of the bytes that arrive, given those of red, green, blue and alpha.
    [[nodiscard]] BytePlaces apply(const BytePlaces& channel_places) const;

private:
    std::array<unsigned, 4> channel_of_byte_{0, 1, 2, 3};
};

}  // namespace nusselt::interop
