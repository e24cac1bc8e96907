// The net radiation method, as Oppenheim's network (1956). Each row's radiosity J is a node. It is joined to
// the others and to the ambient through space, and to its own emissive power through its surface, with a
// conductance of A ε / (1 - ε).
//
// Where only a share s of the rays stops on a surface, it acts in the extended factors as one of area s A and
// emissivity ε / s.
#include <nusselt/thermal.hpp>

#include <Eigen/Core>
#include "app_support.hpp"
#include "physics/thermal/conditions.hpp"
#include "physics/thermal/conductances.hpp"
#include "physics/thermal/whole_matrix.hpp"

namespace nusselt {

using namespace thermal;

namespace {

using RowValues = Eigen::ArrayXd;

constexpr double max_stray_share = 1e-6;
constexpr double stefan_boltzmann = 5.670374419e-8;

double black_body(double kelvin) {
    return stefan_boltzmann * std::pow(kelvin, 4);
}

// Rounding lets about one ray in ten million slip through an edge. A scene that loses no more than that, and
// no more than a ray or two from any row, is closed.
std::vector<double> losses_of(const FormFactors& factors) {
    std::vector<double> losses;
    bool are_strays = factors.report.views > 0;
    double lost = 0;
    double area = 0;
    for (std::size_t row = 0; row < factors.rows.size(); ++row) {
        const double loss = losses.emplace_back(loss_of(factors, row));
        lost += factors.rows[row].area * loss;
        area += factors.rows[row].area;
        if (!are_strays || loss <= max_stray_share) continue;
        double one_ray = 0.01;
        for_entries(factors.matrix, row,
                    [&](std::uint32_t /*column*/, double factor) { one_ray = std::min(one_ray, factor); });
        are_strays = loss < 2.5 * one_ray;
    }
    if (are_strays && lost < max_stray_share * area) losses.assign(losses.size(), 0);
    return losses;
}

// Flows alone fix no temperature: each surface must see, at some remove, one that is given or the ambient.
void require_anchors(const FormFactors& factors, std::span<const double> losses,
                     std::span<const Condition> conditions) {
    std::vector<bool> is_anchored(conditions.size());
    for (std::size_t row = 0; row < conditions.size(); ++row)
        is_anchored[row] = (conditions[row].temperature && conditions[row].emissivity > 0) ||
                           losses[row] > max_stray_share ||
                           factors.rows[row].area * stopped_by(conditions[row]) == 0;
    for (bool spreads = true; std::exchange(spreads, false);) {
        for (std::size_t row = 0; row < conditions.size(); ++row) {
            if (is_anchored[row]) continue;
            const auto first = factors.matrix.columns.begin();
            is_anchored[row] =
                std::any_of(first + static_cast<std::ptrdiff_t>(factors.matrix.row_starts[row]),
                            first + static_cast<std::ptrdiff_t>(factors.matrix.row_starts[row + 1]),
                            [&](std::uint32_t column) { return is_anchored[column]; });
            spreads |= is_anchored[row];
        }
    }
    const auto adrift = std::find(is_anchored.begin(), is_anchored.end(), false);
    if (adrift == is_anchored.end()) return;
    fail(ErrorCode::bad_input, "{} is in an enclosure where no surface has a temperature; give one",
         factors.rows[adrift - is_anchored.begin()].name);
}

class Network {
public:
    Network(const FormFactors& factors, std::span<const double> losses, const HeatBalance& given,
            double ambient)
        : size_(static_cast<Eigen::Index>(given.rows.size())),
          space_(factors.matrix, areas_of(given)),
          ambient_(ambient),
          to_ambient_(size_),
          through_surface_(RowValues::Zero(size_)),
          emitted_(RowValues::Zero(size_)),
          given_flows_(RowValues::Zero(size_)),
          is_free_(size_) {
        RowValues emissivities = RowValues::Zero(size_);
        RowValues areas(size_);
        for (Eigen::Index row = 0; row < size_; ++row) {
            const Condition& condition = given.conditions[row];
            const double emissivity =
                condition.emissivity > 0 ? condition.emissivity / stopped_by(condition) : 0;
            areas[row] = given.rows[row].area * stopped_by(condition);
            to_ambient_[row] = areas[row] * losses[row];
            given_flows_[row] = condition.flow.value_or(0);
            is_free_[row] = areas[row] > 0 && (condition.flow || emissivity < 1) ? 1 : 0;
            if (!condition.temperature) continue;
            emissivities[row] = emissivity;
            emitted_[row] = black_body(*condition.temperature);
            if (emissivity < 1) through_surface_[row] = areas[row] * emissivity / (1 - emissivity);
        }
        // From this guess, what is left to solve for is as small as the differences of temperature.
        const RowValues weights = areas * emissivities;
        const double mean = ((weights * emitted_).sum() + to_ambient_.sum() * ambient) /
                            (weights.sum() + to_ambient_.sum() + 1e-300);
        radiosities = emissivities * emitted_ + (1 - emissivities) * mean;
    }

    // By conjugate gradients with Jacobi's preconditioner.
    void solve(Report& report) {
        const RowValues diagonal = values_of(space_.totals()) + to_ambient_ + through_surface_;
        const RowValues inverse = (is_free_ * diagonal > 0).select(1 / diagonal, 0);
        RowValues residual = given_flows_ + through_surface_ * (emitted_ - radiosities) - flows();
        RowValues direction = inverse * residual;
        const double first_error = direction.abs().maxCoeff();
        report.residual = first_error > 0 ? 1 : 0;
        for (report.iterations = 0; report.residual > max_residual && report.iterations < max_steps;
             ++report.iterations) {
            const double before = (inverse * residual * residual).sum();
            const RowValues change = between_rows(direction) + (to_ambient_ + through_surface_) * direction;
            const double step = before / (direction * change).sum();
            radiosities += step * direction;
            residual -= step * change;
            direction = inverse * residual + (inverse * residual * residual).sum() / before * direction;
            report.residual = (inverse * residual).abs().maxCoeff() / first_error;
        }
        if (!(report.residual <= max_residual) || !radiosities.allFinite())
            fail(ErrorCode::bad_input,
                 "the heat balance does not converge; the surfaces of given temperature are all but hidden "
                 "from the rest");
    }

    [[nodiscard]] RowValues flows_to_ambient() const { return to_ambient_ * (radiosities - ambient_); }
    [[nodiscard]] RowValues flows() const { return between_rows(radiosities) + flows_to_ambient(); }

    RowValues radiosities;

private:
    static constexpr double max_residual = 1e-12;
    static constexpr int max_steps = 5000;

    static std::vector<double> areas_of(const HeatBalance& given) {
        std::vector<double> areas;
        for (std::size_t row = 0; row < given.rows.size(); ++row)
            areas.push_back(given.rows[row].area * stopped_by(given.conditions[row]));
        return areas;
    }
    [[nodiscard]] RowValues values_of(const std::vector<double>& list) const {
        return RowValues::Map(list.data(), size_);
    }
    [[nodiscard]] RowValues between_rows(const RowValues& x) const {
        return values_of(space_.flows({x.data(), static_cast<std::size_t>(size_)}));
    }

    Eigen::Index size_;
    Conductances space_;
    double ambient_;
    RowValues to_ambient_;
    RowValues through_surface_;
    RowValues emitted_;
    RowValues given_flows_;
    RowValues is_free_;  // The radiosity of a black row of given temperature is known.
};

}  // namespace

HeatBalance balance_with_mirrors(const FormFactors& factors, std::span<const Condition> conditions,
                                 const HeatOptions& options) {
    require_whole(factors, "a heat balance");
    check_conditions(conditions, factors.rows);
    if (!(options.metres_per_unit > 0 && std::isfinite(options.metres_per_unit)))
        fail(ErrorCode::bad_input, "a unit cannot be {} m long", options.metres_per_unit);
    check_condition({.temperature = options.ambient.value_or(0)}, "the ambient");
    HeatBalance balance{factors.rows, {conditions.begin(), conditions.end()}, 0, factors.report};
    for (Surface& row : balance.rows) row.area *= options.metres_per_unit * options.metres_per_unit;
    const std::vector<double> losses = losses_of(factors);
    require_anchors(factors, losses, conditions);

    if (conditions.empty()) return balance;
    Network network(factors, losses, balance, black_body(options.ambient.value_or(0)));
    network.solve(balance.report);
    const RowValues flows = network.flows();
    balance.flow_to_ambient = network.flows_to_ambient().sum();
    double max_loss = 0;
    for (Eigen::Index row = 0; row < flows.size(); ++row) {
        auto& [emissivity, temperature, flow, mirrored, passed] = balance.conditions[row];
        const double area = balance.rows[row].area;
        const double stopped = stopped_by(conditions[row]);
        if (stopped > 0) max_loss = std::max(max_loss, losses[row]);
        if (temperature) {
            flow = emissivity > 0 ? flows[row] : 0;
            continue;
        }
        const double falling = area > 0 ? network.radiosities[row] - *flow / (area * stopped) : 0;
        const double black = falling + (area > 0 ? *flow / (area * emissivity) : 0);
        if (black < -1e-9 * std::abs(falling))
            fail(ErrorCode::bad_input,
                 "{} would have to be below 0 K; the given flows absorb more radiation than reaches them",
                 balance.rows[row].name);
        temperature = std::pow(std::max(black, 0.0) / stefan_boltzmann, 0.25);
    }
    if (!options.ambient && max_loss > 1e-3)
        balance.report.warnings.push_back(
            fmt::format("up to {:.3f} of the radiation of a row reaches no surface, and goes to an ambient "
                        "of 0 K; --ambient sets that",
                        max_loss));
    return balance;
}

HeatBalance balance_heat(const FormFactors& factors, std::span<const Condition> conditions,
                         const HeatOptions& options) {
    if (std::ranges::any_of(conditions, is_specular))
        fail(ErrorCode::bad_input,
             "geometric form factors cannot serve for surfaces that mirror or pass radiation; solve for the "
             "heat from the scene instead");
    return balance_with_mirrors(factors, conditions, options);
}

}  // namespace nusselt
