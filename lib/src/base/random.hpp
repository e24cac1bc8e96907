#pragma once

#include <cstdint>

namespace nusselt {

/// SplitMix64 (Steele, Lea and Flood, 2014). Each row has its own stream, so batches and threads do not
/// matter; the standard distributions are avoided because they differ between libraries.
class RowRandom {
public:
    RowRandom(std::uint64_t seed, std::uint64_t row) : state_(seed) {
        state_ = bits() ^ row;
        state_ = bits();
    }

    std::uint64_t bits() {
        state_ += 0x9E3779B97F4A7C15;
        std::uint64_t z = state_;
        z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
        return z ^ (z >> 31U);
    }

    /// From 0 to just under 1.
    double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

private:
    std::uint64_t state_;
};

}  // namespace nusselt
