// How much more work each pair of a sum gets, so that the sum reaches its tolerance at the least cost.
#pragma once

#include "backends/contour/pair_sum.hpp"

namespace nusselt::contour {

/// A pair whose outcome came from samples, and so can be improved.
struct SampledPair {
    std::uint32_t source;  ///< Among all of the task.
    std::uint32_t target;
    std::uint32_t slot;
    bool is_enclosed;
    double area;  ///< Of the source.
    Outcome outcome;
    double growth = 0;  ///< Its next work over its last, or zero if it stays as it is.
    Demand demand{};

    [[nodiscard]] Request request() const {
        return {source, target, demand, static_cast<float>(outcome.work * growth), outcome.is_clipped};
    }
};

/// Raises the growth of pairs until their sum with `fixed` should be within `allowed`. It does nothing if the
/// sum is there already, or if no samples could bring it there.
void allocate(std::span<SampledPair* const> pairs, const PairSum& fixed, const Confidence& confidence,
              double allowed);

}  // namespace nusselt::contour
