#include "physics/thermal/network.hpp"

#include "base/parallel.hpp"
#include "physics/transport/solver.hpp"

namespace nusselt::thermal {

namespace {

std::vector<double> areas_of(std::size_t count, const std::function<Network::Side(std::size_t)>& side_of) {
    std::vector<double> areas(count);
    parallel_for(count, [&](std::size_t row) { areas[row] = side_of(row).area; });
    return areas;
}

std::vector<double> list_of(const RowValues& values) {
    return {values.begin(), values.end()};
}

RowValues values_of(const std::vector<double>& list) {
    return RowValues::Map(list.data(), std::ssize(list));
}

[[noreturn]] void fail_to_converge() {
    fail(ErrorCode::bad_input,
         "the heat balance does not converge; the surfaces of given temperature are all but hidden from the "
         "rest");
}

}  // namespace

Network::Network(const Sweep& sweep, std::span<const double> losses,
                 const std::function<Side(std::size_t)>& side_of, double ambient)
    : size_(std::ssize(losses)),
      space_(sweep, areas_of(losses.size(), side_of)),
      ambient_(ambient),
      to_ambient_(size_),
      through_surface_(RowValues::Zero(size_)),
      emitted_(RowValues::Zero(size_)),
      given_flows_(size_),
      totals_(space_.totals()) {
    RowValues emissivities = RowValues::Zero(size_);
    RowValues areas(size_);
    RowValues is_free(size_);
    for (Eigen::Index row = 0; row < size_; ++row) {
        const auto [area, emissivity, black, inflow] = side_of(row);
        areas[row] = area;
        to_ambient_[row] = area * losses[row];
        given_flows_[row] = inflow;
        is_free[row] = area > 0 && (!black || emissivity < 1) ? 1 : 0;
        if (!black) continue;
        emissivities[row] = emissivity;
        emitted_[row] = *black;
        if (emissivity < 1) through_surface_[row] = area * emissivity / (1 - emissivity);
    }
    diagonal_ = values_of(totals_) + to_ambient_ + through_surface_;
    inverse_ = (is_free * diagonal_ > 0).select(1 / diagonal_, 0);
    // From this guess, what is left to solve for is as small as the differences of temperature.
    const RowValues weights = areas * emissivities;
    const double mean = ((weights * emitted_).sum() + to_ambient_.sum() * ambient) /
                        (weights.sum() + to_ambient_.sum() + 1e-300);
    radiosities_ = emissivities * emitted_ + (1 - emissivities) * mean;
}

RowValues Network::flows() const {
    return values_of(space_.flows({radiosities_.data(), totals_.size()})) + flows_to_ambient();
}

// What would balance each radiosity if the others stayed.
RowValues Network::steps_to_balance() const {
    return inverse_ * (given_flows_ + through_surface_ * (emitted_ - radiosities_) - flows());
}

// The unknown is what the radiosities lack. Each takes the mean of its neighbours, by conductance. It returns
// the largest correction.
double Network::correct(const RowValues& steps, double residual, const Feedback& feedback, Report& report) {
    constexpr int max_steps = 5000;
    const auto multiply = [&](std::span<const double> x, std::span<double> y) {
        const std::vector<double> flows = space_.flows(x);
        parallel_for(y.size(), [&](std::size_t row) { y[row] = totals_[row] * x[row] - flows[row]; });
        if (feedback) feedback(y);
    };
    transport::Equation equation{1, multiply, list_of(steps), list_of(inverse_), list_of(diagonal_)};
    // Nodes spoil the symmetry that lets a short history do.
    if (feedback) equation.history_depth = std::clamp<std::size_t>(12'000'000 / totals_.size(), 12, 100);
    transport::Solver solver(std::move(equation));
    const bool has_converged = solver.solve(residual, max_steps);
    radiosities_ += values_of(solver.sent());
    if (!has_converged || !radiosities_.allFinite()) fail_to_converge();
    report.iterations += solver.steps();
    report.residual = solver.residual();
    return values_of(solver.sent()).abs().maxCoeff();
}

void Network::solve(Report& report) {
    correct(steps_to_balance(), 1e-12, {}, report);
}

// A member's radiosity lies between that of its surroundings and that of its node's black body. The nodes
// follow from the surroundings, so Newton's method needs only the radiosities as its unknowns.
RowValues Network::solve(Nodes& nodes, const std::function<Side(std::size_t)>& side_of, Report& report) {
    constexpr int max_newton_steps = 60;
    constexpr double residual_of_step = 1e-6;
    const std::vector<std::uint32_t>& rows = nodes.rows();
    const RowValues to_space = diagonal_(rows);
    const RowValues inverse = inverse_(rows);
    RowValues shares(to_space.size());
    for (Eigen::Index i = 0; i < shares.size(); ++i) {
        const Side side = side_of(rows[i]);
        const double emitting = side.area * side.emissivity;
        shares[i] =
            emitting * inverse[i] > 0 ? emitting / (emitting + to_space[i] * (1 - side.emissivity)) : 0;
    }
    const RowValues couplings = shares * to_space;
    const auto feedback = [&](std::span<double> y) {
        Eigen::Map<RowValues> all(y.data(), size_);
        const RowValues change = all(rows) * inverse;
        all(rows) += couplings * (nodes.respond(couplings, change) - change);
    };
    double correction = 1;
    for (int step = 0; step < max_newton_steps; ++step) {
        RowValues steps = steps_to_balance();
        const RowValues surroundings = radiosities_(rows) + steps(rows);
        RowValues black = nodes.settle(couplings, surroundings);
        if (correction < 1e-7) {
            report.residual *= correction;
            return black;
        }
        steps(rows) += shares * (black - surroundings);
        correction = correct(steps, residual_of_step, feedback, report);
        // The floor is a black body at 0.2 K.
        correction /= std::max(radiosities_.abs().maxCoeff(), 1e-10);
    }
    fail_to_converge();
}

}  // namespace nusselt::thermal
