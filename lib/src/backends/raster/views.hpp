#pragma once

#include "job/sampling/receivers.hpp"
#include "job/sampling/weights.hpp"

namespace nusselt {

/// One hemicube.
struct View {
    Vec eye;
    Vec normal;
    Vec tangent;  ///< Where its first side looks.

    std::uint32_t weight;  ///< Its share of its row, out of unit_weight.

    static constexpr std::uint32_t tally() { return unit_weight; }
};

std::vector<View> plan_views(const RowPlan& plan);

}  // namespace nusselt
