#pragma once

#include "physics/thermal/conductances.hpp"
#include "physics/thermal/nodes.hpp"

namespace nusselt::thermal {

/// The net radiation method in one band, as Oppenheim's network (1956). Each row's radiosity J is a point of
/// it. That is joined to the others and to the ambient through space, and to its own emissive power through
/// its surface, with a conductance of A ε / (1 - ε).
class Network {
public:
    /// Where only a share s of the rays stops on a surface, it acts in the extended factors as one of area s
    /// A and emissivity ε / s.
    struct Side {
        double area = 0;
        double emissivity = 0;
        std::optional<double>
            black{};        ///< The radiosity of a black body at its temperature, if that is known.
        double inflow = 0;  ///< In watts, straight into its radiosity.
    };

    /// The sweep must outlive this. `losses` are the shares that reach the ambient, whose radiosity that is.
    Network(const Sweep& sweep, std::span<const double> losses,
            const std::function<Side(std::size_t)>& side_of, double ambient);

    /// Both add their steps to the report, and throw Error (bad_input) if they do not converge.
    void solve(Report& report);
    /// The members of the nodes must have no inflow. It gives the radiosities of their black bodies.
    RowValues solve(Nodes& nodes, const std::function<Side(std::size_t)>& side_of, Report& report);

    [[nodiscard]] const RowValues& radiosities() const { return radiosities_; }
    [[nodiscard]] RowValues flows_to_ambient() const { return to_ambient_ * (radiosities_ - ambient_); }
    /// What each row sends out, less what it takes in.
    [[nodiscard]] RowValues flows() const;

private:
    using Feedback = std::function<void(std::span<double>)>;

    [[nodiscard]] RowValues steps_to_balance() const;
    double correct(const RowValues& steps, double residual, const Feedback& feedback, Report& report);

    Eigen::Index size_;
    Conductances space_;
    double ambient_;
    RowValues to_ambient_;
    RowValues through_surface_;
    RowValues emitted_;
    RowValues given_flows_;
    RowValues radiosities_;
    std::vector<double> totals_;  // Of the conductances to other rows.
    RowValues diagonal_;
    RowValues
        inverse_;  // Of that. It is zero for a black row of given temperature, whose radiosity is known.
};

}  // namespace nusselt::thermal
