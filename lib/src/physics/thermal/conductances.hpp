#pragma once

#include "physics/thermal/sweep.hpp"

namespace nusselt::thermal {

/// The radiative conductances G between rows. Ai Fij and Aj Fji estimate the same one, and the smaller
/// surface's rays lie the closer together, so G = (Fij + Fji) Ai Aj / (Ai + Aj). That is symmetric however
/// noisy F is: flows cancel, and rows of one radiosity exchange nothing.
class Conductances {
public:
    /// The sweep must outlive this.
    Conductances(const Sweep& sweep, std::vector<double> areas);

    /// For each i, the sum of Gij over all other j.
    [[nodiscard]] std::vector<double> totals() const;
    /// For each i, the sum of Gij (xi - xj).
    [[nodiscard]] std::vector<double> flows(std::span<const double> x) const;

private:
    template <typename Weigh>
    std::vector<double> sum(double sign_at_column, const Weigh& weigh) const;

    const Sweep& sweep_;
    std::vector<double> areas_;
    mutable std::vector<std::vector<double>> parts_;
};

}  // namespace nusselt::thermal
