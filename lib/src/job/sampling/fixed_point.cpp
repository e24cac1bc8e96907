#include "job/sampling/weights.hpp"

#include <cmath>
#include <numeric>

namespace nusselt {

std::vector<std::uint32_t> apportion(std::span<const double> shares, std::uint32_t total) {
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::vector<std::uint32_t> parts(shares.size());
    if (sum <= 0) return parts;
    double running = 0;
    std::uint32_t given = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        running += shares[i];
        const auto due = static_cast<std::uint32_t>(std::llround(running / sum * total));
        parts[i] = due - given;
        given = due;
    }
    return parts;
}

}  // namespace nusselt
