#pragma once

#include "sampling/receivers.hpp"

namespace nusselt {

/// One hemicube.
struct View {
    Vec eye;
    Vec normal;
    Vec tangent;           ///< Where its first side looks.
    std::uint32_t weight;  ///< Its share of its row, out of unit_weight.
};

/// Where each row is seen from.
class ViewPlan {
public:
    ViewPlan(const Receivers& receivers, const FactorOptions& options);

    [[nodiscard]] int resolution() const { return resolution_; }
    [[nodiscard]] std::size_t row_count() const { return counts_.size(); }
    [[nodiscard]] std::uint64_t view_count() const;

    /// None for a row without area.
    [[nodiscard]] std::vector<View> views_of(std::size_t row) const;

private:
    const Receivers& receivers_;
    int resolution_;
    std::optional<int> samples_;
    std::uint64_t seed_;
    std::vector<std::size_t> counts_;
};

}  // namespace nusselt
