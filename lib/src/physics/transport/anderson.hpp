#pragma once

#include "geometry/vector.hpp"

#include <deque>
#include <vector>

namespace nusselt::transport {

/// Anderson's acceleration (1965) of x = g(x), for each of three channels on its own. Plain bounces need
/// hundreds of steps in a white room; this needs about a dozen.
class Anderson {
public:
    /// The next x, given g(x) and g(x) - x for the last one.
    std::vector<Vec> next(const std::vector<Vec>& result, const std::vector<Vec>& change);

private:
    static constexpr std::size_t depth = 8;

    // The difference between two successive steps.
    struct Step {
        std::vector<Vec> result;
        std::vector<Vec> change;
        std::deque<Vec> products;  // Of its change with that of each step up to itself.
    };

    std::deque<Step> steps_;
    std::vector<Vec> last_result_;
    std::vector<Vec> last_change_;
};

}  // namespace nusselt::transport
