#pragma once

#include "backends/contour/facets.hpp"

namespace nusselt::contour {

/// The sum of some pairs' outcomes, each times the area of its source.
struct PairSum {
    void add(double area, const Outcome& outcome) {
        value += area * outcome.value;
        quadrature_error += area * outcome.error;
        if (outcome.is_sampled()) add_noise(area * outcome.deviation, outcome.degrees, area * outcome.unseen);
    }

    void add_noise(double deviation, double degrees, double own_unseen) {
        const double own_variance = deviation * deviation;
        variance += own_variance;
        doubt += own_variance * own_variance / degrees;
        unseen = std::max(unseen, own_unseen);
    }

    /// Pairs are independent, so many of them pool their degrees of freedom (Satterthwaite, 1946).
    [[nodiscard]] double degrees() const { return doubt > 0 ? variance * variance / doubt : 1; }

    [[nodiscard]] double error(const Confidence& confidence) const {
        const double spread = variance > 0 ? confidence.student(degrees()) * std::sqrt(variance) : 0;
        return quadrature_error + error_bound(spread, unseen);
    }

    double value = 0;
    double quadrature_error = 0;
    double variance = 0;
    double doubt = 0;  ///< Half the variance of the estimate of the variance.
    double unseen = 0;
};

}  // namespace nusselt::contour
