#pragma once

#include <cstddef>
#include <cstdint>

namespace nusselt {

constexpr std::size_t divide_up(std::size_t count, std::size_t step) {
    return (count + step - 1) / step;
}

/// For counts that a limit elsewhere keeps within 32 bits.
constexpr std::uint32_t to_index(std::size_t value) {
    return static_cast<std::uint32_t>(value);
}

constexpr std::size_t mebibyte = std::size_t{1} << 20;

}  // namespace nusselt
