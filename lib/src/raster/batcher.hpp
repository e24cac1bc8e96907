#pragma once

#include "matrix/reduction.hpp"
#include "sampling/view_plan.hpp"

namespace nusselt::raster {

struct Batch {
    std::vector<View> views;
    BatchLayout layout;
    std::vector<std::size_t> rows;  ///< For each segment.
    bool ends_with_whole_row = true;
};

/// Deals the views of a plan into batches. A row may run on from one batch to the next.
class Batcher {
public:
    Batcher(const ViewPlan& plan, std::size_t batch_size) : plan_(plan), batch_size_(batch_size) {}

    /// Has no views once the plan is used up.
    Batch next();

private:
    const ViewPlan& plan_;
    std::size_t batch_size_;
    std::size_t next_row_ = 0;
    std::vector<View> row_views_;
    std::size_t dealt_ = 0;
};

}  // namespace nusselt::raster
