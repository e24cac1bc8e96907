// The steady heat balance: sunlight first, and then the surfaces' own radiation with their nodes and links.
#include <nusselt/thermal.hpp>

#include "physics/thermal/anchors.hpp"
#include "physics/thermal/conditions.hpp"
#include "physics/thermal/network.hpp"

namespace nusselt {

using namespace thermal;

namespace {

// Rounding lets about one ray in ten million slip through an edge. A scene that loses no more than that, and
// no more than a ray or two from any row, is closed.
std::vector<double> losses_of(const FormFactors& factors, const Sweep& sweep) {
    std::vector<double> losses;
    double lost = 0;
    double area = 0;
    for (std::size_t row = 0; row < factors.rows.size(); ++row) {
        const double loss = losses.emplace_back(loss_of(factors, row));
        lost += factors.rows[row].area * loss;
        area += factors.rows[row].area;
    }
    if (lost == 0 || factors.report.views == 0 || lost >= max_stray_share * area) return losses;
    bool are_strays = true;
    sweep([&](const RowRun& run) {
        for (std::size_t row = run.first(); row < run.end(); ++row) {
            if (losses[row] <= max_stray_share) continue;
            double one_ray = 0.01;
            run.for_entries(
                row, [&](std::uint32_t /*column*/, double factor) { one_ray = std::min(one_ray, factor); });
            are_strays &= losses[row] < 2.5 * one_ray;
        }
    });
    if (are_strays) losses.assign(losses.size(), 0);
    return losses;
}

// In this band nothing emits, and what a surface reflects of the beam flows into its radiosity.
void absorb_sunlight(HeatBalance& balance, const Sweep& sweep, std::span<const double> losses,
                     std::span<const double> beam) {
    const auto side_of = [&](std::size_t row) {
        const Condition& given = balance.conditions[row];
        return Network::Side{balance.rows[row].area * stopped_by(given),
                             of_stopped(given.absorptance.value_or(given.emissivity), given), 0, beam[row]};
    };
    Network network(sweep, losses, side_of, 0);
    network.solve(balance.report);
    const RowValues reflected = network.flows();
    for (Eigen::Index row = 0; row < reflected.size(); ++row)
        balance.absorbed_sunlight.push_back(
            side_of(row).emissivity > 0 ? std::max(beam[row] - reflected[row], 0.0) : 0);
}

class OwnRadiation {
public:
    OwnRadiation(HeatBalance& balance, const HeatOptions& options)
        : balance_(balance),
          options_(options),
          nodes_(balance.conditions, options.links, balance.absorbed_sunlight),
          is_member_(balance.rows.size()) {
        for (const std::uint32_t row : nodes_.rows()) is_member_[row] = true;
    }

    void solve(const Sweep& sweep, std::span<const double> losses) {
        require_anchors(balance_, nodes_, sweep, losses);
        const auto side = [this](std::size_t row) { return side_of(row); };
        Network network(sweep, losses, side, black_body(options_.ambient.value_or(0)));
        RowValues black;
        if (nodes_.rows().empty()) {
            network.solve(balance_.report);
        } else {
            black = network.solve(nodes_, side, balance_.report);
        }
        for (Eigen::Index i = 0; i < black.size(); ++i)
            set_temperature(nodes_.rows()[i], black[i], network.radiosities()[nodes_.rows()[i]]);
        for (Eigen::Index row = 0; row < network.radiosities().size(); ++row) {
            if (!balance_.conditions[row].temperature) set_lone_temperature(row, network.radiosities()[row]);
        }
        conduct();
        set_flows(network.flows());
        balance_.flow_to_ambient = network.flows_to_ambient().sum();
    }

private:
    [[nodiscard]] double sunlight_on(std::size_t row) const {
        return balance_.absorbed_sunlight.empty() ? 0 : balance_.absorbed_sunlight[row];
    }

    [[nodiscard]] Network::Side side_of(std::size_t row) const {
        const Condition& given = balance_.conditions[row];
        Network::Side side{balance_.rows[row].area * stopped_by(given), of_stopped(given.emissivity, given)};
        if (given.temperature) side.black = black_body(*given.temperature);
        if (given.flow && !is_member_[row]) side.inflow = *given.flow + sunlight_on(row);
        return side;
    }

    void set_temperature(std::size_t row, double black, double radiosity) {
        if (black < -1e-9 * std::abs(radiosity) - (is_member_[row] ? 1e-15 : 0))
            fail(ErrorCode::bad_input,
                 "{} would have to be below 0 K; the given flows absorb more radiation than reaches them",
                 balance_.rows[row].name);
        balance_.conditions[row].temperature = kelvin_of(std::max(black, 0.0));
    }

    void set_lone_temperature(std::size_t row, double radiosity) {
        const auto [area, emissivity, black, inflow] = side_of(row);
        if (area == 0) return set_temperature(row, 0, 0);
        const double falling = radiosity - inflow / area;
        set_temperature(row, falling + inflow / (area * emissivity), falling);
    }

    void conduct() {
        if (!options_.links.empty()) balance_.conducted.resize(balance_.rows.size());
        const auto kelvin_at = [&](std::size_t row) {
            return balance_.conditions[row].temperature.value_or(0);
        };
        for (const auto& [row, other_row, conductance, temperature] : options_.links) {
            const double flow =
                conductance * (kelvin_at(row) - (other_row ? kelvin_at(*other_row) : temperature));
            balance_.conducted[row] += flow;
            if (other_row) balance_.conducted[*other_row] -= flow;
        }
    }

    // A flow that was given stays as it is, unless it is part of a node's.
    void set_flows(const RowValues& radiated) {
        for (Eigen::Index row = 0; row < radiated.size(); ++row) {
            Condition& condition = balance_.conditions[row];
            if (condition.flow && condition.node == 0) continue;
            condition.flow = (condition.emissivity > 0 ? radiated[row] : 0) - sunlight_on(row) +
                             (balance_.conducted.empty() ? 0 : balance_.conducted[row]);
        }
    }

    HeatBalance& balance_;
    const HeatOptions& options_;
    Nodes nodes_;
    std::vector<bool> is_member_;
};

void warn_of_cold_ambient(HeatBalance& balance, std::span<const double> losses) {
    double max_loss = 0;
    for (std::size_t row = 0; row < losses.size(); ++row) {
        if (stopped_by(balance.conditions[row]) > 0) max_loss = std::max(max_loss, losses[row]);
    }
    if (max_loss > 1e-3)
        balance.report.warnings.push_back(
            fmt::format("up to {:.3f} of the radiation of a row reaches no surface, and goes to an ambient "
                        "of 0 K; --ambient sets that",
                        max_loss));
}

}  // namespace

HeatBalance thermal::balance_swept(FormFactors factors, const Sweep& sweep,
                                   std::span<const Condition> conditions, const HeatOptions& options,
                                   const SunBeam& beam) {
    const std::vector<double> losses = losses_of(factors, sweep);
    HeatBalance balance{std::move(factors.rows), {conditions.begin(), conditions.end()}, 0, factors.report};
    if (conditions.empty()) return balance;
    for (Surface& row : balance.rows) row.area *= options.metres_per_unit * options.metres_per_unit;
    balance.report.iterations = 0;
    share_temperatures(balance.conditions);
    if (!beam.stopped.empty()) absorb_sunlight(balance, sweep, losses, beam.stopped);
    OwnRadiation(balance, options).solve(sweep, losses);
    if (!options.ambient) warn_of_cold_ambient(balance, losses);
    return balance;
}

HeatBalance thermal::balance_whole(const FormFactors& factors, std::span<const Condition> conditions,
                                   const HeatOptions& options, const SunBeam& beam) {
    require_whole(factors, "a heat balance");
    return balance_swept(
        {{}, factors.rows, {}, factors.escaped, factors.backface, factors.blocked, factors.report},
        [&](const auto& visit) { visit(RowRun(factors.matrix)); }, conditions, options, beam);
}

HeatBalance balance_heat(const FormFactors& factors, std::span<const Condition> conditions,
                         const HeatOptions& options) {
    if (std::ranges::any_of(conditions, is_specular) || options.sun_direction)
        fail(
            ErrorCode::bad_input,
            "geometric form factors cannot serve for the sun, or for surfaces that mirror or pass radiation; "
            "solve for the heat from the scene instead");
    require_whole(factors, "a heat balance");
    check_model(conditions, factors.rows, options);
    return balance_whole(factors, conditions, options, {});
}

}  // namespace nusselt
