#include "backends/beams/sobol.hpp"

#include <algorithm>
#include <bit>

namespace nusselt::rays {

namespace {

// The polynomials 1, x + 1, x² + x + 1 and x³ + x + 1, with the starting numbers of Joe and Kuo (2008).
SortedSobol::Basis direction_numbers() {
    SortedSobol::Basis v{};
    for (unsigned i = 0; i < v.size(); ++i) {
        v[i].x = 1U << (31 - i);
        v[i].y = i < 1 ? v[i].x : v[i - 1].y ^ v[i - 1].y >> 1U;
        v[i].z = i < 2 ? std::array{1U, 3U}[i] * v[i].x : v[i - 1].z ^ v[i - 2].z ^ v[i - 2].z >> 2U;
        v[i].w = i < 3 ? std::array{1U, 3U, 1U}[i] * v[i].x : v[i - 2].w ^ v[i - 3].w ^ v[i - 3].w >> 3U;
    }
    return v;
}

// Gauss-Jordan elimination, until vector k alone sets bit k of the Morton code.
SortedSobol::Basis sorted_basis(unsigned m) {
    SortedSobol::Basis basis = direction_numbers();
    for (unsigned k = 0; k < m; ++k) {
        const unsigned rank = m - 1 - k;
        const auto sets_bit = [rank](const glm::uvec4& v) {
            return ((rank % 2 == 0 ? v.x : v.y) >> (31 - rank / 2) & 1U) != 0;
        };
        std::swap(basis[k], *std::find_if(basis.begin() + k, basis.begin() + m, sets_bit));
        for (unsigned other = 0; other < m; ++other) {
            if (other != k && sets_bit(basis[other])) basis[other] ^= basis[k];
        }
    }
    return basis;
}

}  // namespace

const std::array<SortedSobol::Basis, 32>& SortedSobol::table() {
    static const auto bases = [] {
        std::array<Basis, 32> all{};
        for (unsigned m = 0; m < all.size(); ++m) all[m] = sorted_basis(m);
        return all;
    }();
    return bases;
}

unsigned SortedSobol::block_of(std::uint32_t number, std::uint32_t count) {
    return 31 - std::countl_zero((number ^ count) | 1U);
}

glm::uvec4 SortedSobol::point(std::uint32_t number, std::uint32_t count) {
    const unsigned m = block_of(number, count);
    const Basis& basis = table()[m];
    glm::uvec4 sum(0);
    for (std::uint32_t bits = number ^ ((number & ((1U << m) - 1)) >> 1U & ~(tile_rays - 1)); bits != 0;
         bits &= bits - 1) {
        sum ^= basis[std::countr_zero(bits)];
    }
    return sum;
}

}  // namespace nusselt::rays
