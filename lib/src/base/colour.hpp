#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace nusselt {

inline double from_srgb(std::uint8_t code) {
    static const auto table = [] {
        std::array<double, 256> values{};
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double share = static_cast<double>(i) / 255;
            values[i] = share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
        }
        return values;
    }();
    return table[code];
}

inline std::uint8_t to_srgb(double linear) {
    const double x = linear > 0 ? std::min(linear, 1.0) : 0;
    return static_cast<std::uint8_t>(
        std::lround(255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055)));
}

}  // namespace nusselt
