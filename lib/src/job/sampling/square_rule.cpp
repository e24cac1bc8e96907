#include "job/sampling/placement.hpp"

#include <numeric>

namespace nusselt {

namespace {

// A lattice is even when the continued fraction of step / count has small terms (Zaremba, 1966).
std::size_t lattice_step(std::size_t count) {
    std::size_t best = 1;
    std::size_t best_cost = count * count;
    for (std::size_t step = count / 4; step <= count / 2; ++step) {
        if (std::gcd(step, count) != 1) continue;
        std::size_t cost = 0;
        for (std::size_t a = count, b = step; b != 0; a = std::exchange(b, a % b)) cost += (a / b) * (a / b);
        if (cost < best_cost) {
            best_cost = cost;
            best = step;
        }
    }
    return best;
}

}  // namespace

// The shift makes each point uniform. Folding like a tent gives second order on smooth functions (Hickernell,
// 2002).
std::vector<Vec2> square_rule(std::size_t count, RowRandom& random) {
    const Vec2 shift{random.uniform(), random.uniform()};
    const std::size_t step = lattice_step(count);
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 point = glm::fract(Vec2(i, i * step % count) / static_cast<double>(count) + shift);
        points.push_back(1.0 - glm::abs(2.0 * point - 1.0));
    }
    return points;
}

}  // namespace nusselt
