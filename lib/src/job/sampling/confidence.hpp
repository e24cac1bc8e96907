// A tolerance holds for all entries of a matrix at once, 99 times in 100. So each gets a share of the other
// 1%.
#pragma once

#include <algorithm>
#include <cmath>

namespace nusselt {

/// How sure each of many estimates must be.
class Confidence {
public:
    explicit Confidence(double estimate_count) : rarity_(std::log(100 * std::max(estimate_count, 1.0))) {}

    /// Minus the logarithm of the chance that one may fail. Samples of weight w may all miss this times w.
    [[nodiscard]] double rarity() const { return rarity_; }

    /// The quantile of Student's t, in standard errors, after Wallace (1959). It errs on the safe side.
    [[nodiscard]] double student(double degrees_of_freedom) const {
        const double z_squared = 2 * rarity_ - std::log(3 * rarity_) + 0.4;
        const double dof = std::max(degrees_of_freedom, 1.0);
        return std::sqrt(dof * std::expm1(z_squared / (dof - 0.5)));
    }

private:
    double rarity_;
};

/// Joins the `spread` that samples show with what they may all have missed, as Wilson's interval does.
inline double error_bound(double spread, double unseen) {
    return unseen / 2 + std::sqrt(spread * spread + unseen * unseen / 4);
}

}  // namespace nusselt
