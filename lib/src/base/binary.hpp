#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace nusselt::io {

/// A number from bytes at any alignment.
template <typename Number>
Number load(const void* bytes, std::endian order = std::endian::little) {
    std::array<char, sizeof(Number)> copy{};
    std::copy_n(static_cast<const char*>(bytes), copy.size(), copy.begin());
    if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
    return std::bit_cast<Number>(copy);
}

}  // namespace nusselt::io
