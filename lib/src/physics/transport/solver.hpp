#pragma once

#include <functional>
#include <span>
#include <vector>

namespace nusselt::transport {

/// x = source + gain (F x), for each of some channels on its own. Radiosity, heat and the sun's reflections
/// all have this form. Vectors hold the channels of each row in turn.
struct Equation {
    std::size_t channels = 1;
    std::function<void(std::span<const double> x, std::span<double> y)> multiply{};  ///< y = F x.
    std::vector<double> source{};
    std::vector<double> gain{};
    /// What each row counts for in the residual. It converges soonest if they make gain F symmetric.
    std::vector<double> weights{};
    /// How many steps the acceleration keeps. Where nothing makes gain F symmetric, more converge sooner.
    std::size_t history_depth = 4;
};

/// Bounces with Anderson's acceleration, in the form of Tang, Xu, He, Saad and Xi (2024). That keeps the last
/// few steps orthogonal, and so does as well as conjugate residuals on a symmetric equation.
class Solver {
public:
    explicit Solver(Equation equation);

    /// Steps until the residual is at most this. Returns whether it is.
    bool solve(
        double residual, int max_steps, const std::function<void()>& before_each = [] {});

    [[nodiscard]] int steps() const { return steps_; }
    /// The share by which the last bounce changed the worst channel, as a root mean square.
    [[nodiscard]] double residual() const { return residual_; }
    /// x after the last bounce.
    [[nodiscard]] const std::vector<double>& sent() const { return sent_; }
    /// F x in that bounce.
    [[nodiscard]] const std::vector<double>& taken() const { return taken_; }

private:
    // How two bounces differ, in what they sent and in what they changed.
    struct Difference {
        std::vector<double> sent;
        std::vector<double> change;
        std::vector<double> squares{};  // Of the change, for each channel.
    };

    template <typename Terms>
    std::vector<double> sum_by_channel(std::size_t count, const Terms& terms) const;
    void step();
    void measure_residual(Difference& latest);
    [[nodiscard]] std::vector<double> shares_in(const std::vector<double>& vector) const;
    void make_orthogonal(Difference& latest) const;
    void extrapolate();

    Equation equation_;
    std::vector<double> guess_;
    std::vector<double> taken_;
    std::vector<double> sent_;
    std::vector<double> change_;
    std::vector<Difference> history_;
    int steps_ = 0;
    double residual_ = 1;
};

}  // namespace nusselt::transport
