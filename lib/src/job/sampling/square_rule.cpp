// Few points do best at Gauss nodes. Many do better on a lattice, which a shadow's edge cannot line up with.
#include "job/sampling/placement.hpp"

#include <numbers>
#include <numeric>

namespace nusselt {

namespace {

constexpr std::size_t max_gauss_points = 100;

struct Node {
    double position;
    double weight;
};

// Gauss-Legendre on 0..1, by Newton's method.
std::vector<Node> make_gauss_nodes(std::size_t count) {
    const auto n = static_cast<double>(count);
    std::vector<Node> nodes;
    for (std::size_t i = 0; i < count; ++i) {
        double x = std::cos(std::numbers::pi * (static_cast<double>(i) + 0.75) / (n + 0.5));
        double slope = 1;
        for (int step = 0; step < 6; ++step) {
            double before = 1;
            double value = x;
            for (std::size_t degree = 2; degree <= count; ++degree) {
                const auto k = static_cast<double>(degree);
                before = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * before) / k);
            }
            slope = n * (x * value - before) / (x * x - 1);
            x -= value / slope;
        }
        nodes.push_back({(1 - x) / 2, 1 / ((1 - x * x) * slope * slope)});
    }
    return nodes;
}

const std::vector<Node>& gauss_nodes(std::size_t count) {
    static const auto table = [] {
        std::array<std::vector<Node>, max_gauss_points + 1> rules;
        for (std::size_t n = 1; n < rules.size(); ++n) rules[n] = make_gauss_nodes(n);
        return rules;
    }();
    return table[count];
}

// Lines across u, with as many points each as the count allows.
std::vector<SquarePoint> gauss_rule(std::size_t count, double aspect) {
    // A triangle's width grows with u, which one line cannot follow.
    const double min_lines = std::min(2.0, static_cast<double>(count));
    const auto lines = static_cast<std::size_t>(std::clamp(
        std::round(std::sqrt(static_cast<double>(count) * aspect)), min_lines, static_cast<double>(count)));
    std::vector<SquarePoint> points;
    for (std::size_t line = 0; line < lines; ++line) {
        const Node& u = gauss_nodes(lines)[line];
        const std::size_t on_line = (count * (line + 1) + lines / 2) / lines - points.size();
        for (const Node& v : gauss_nodes(on_line))
            points.push_back({{u.position, v.position}, u.weight * v.weight});
    }
    return points;
}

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

// Folding the lattice like a tent gives second order on smooth functions (Hickernell, 2002).
std::vector<SquarePoint> lattice_rule(std::size_t count) {
    const auto n = static_cast<double>(count);
    const auto tent = [n](std::size_t i) {
        return 1 - std::abs(2 * (static_cast<double>(i) + 0.25) / n - 1);
    };
    const std::size_t step = lattice_step(count);
    std::vector<SquarePoint> points;
    for (std::size_t i = 0; i < count; ++i) points.push_back({{tent(i), tent(i * step % count)}, 1 / n});
    return points;
}

}  // namespace

std::vector<SquarePoint> square_rule(std::size_t count, double aspect) {
    return count <= max_gauss_points ? gauss_rule(count, aspect) : lattice_rule(count);
}

}  // namespace nusselt
