#pragma once

#include "base/numbers.hpp"
#include "job/rows/reduction.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace nusselt {

/// A batch ends before it would pass any of these, but always has at least one view.
struct BatchLimits {
    static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

    std::size_t views = none;
    std::size_t views_in_segment = none;
    std::size_t tally = none;    ///< Over all views.
    std::size_t entries = none;  ///< Were each view to fill all the slots that it can.
    std::size_t slots = none;
};

/// A view here is whatever an engine looks with: a hemicube, or a beam of rays. It has a `weight` within its
/// row, and a `tally()`: what its slots come to before that weight.
template <typename View>
struct Batch {
    std::vector<View> views;
    BatchLayout layout;
    std::size_t tally = 0;
    std::size_t work = 0;  ///< Its tally or its views, whichever it is paced by.
};

/// Divides the views of rows into batches. A row may run on from one batch to the next.
template <typename View>
class Batcher {
public:
    Batcher(std::size_t row_count, std::function<std::vector<View>(std::size_t)> views_of_row)
        : row_count_(row_count), views_of_row_(std::move(views_of_row)) {}

    /// Has no views once the rows are used up.
    Batch<View> next(const BatchLimits& limits) {
        Batch<View> batch;
        BatchLayout& layout = batch.layout;
        std::size_t entries = 0;
        while (batch.views.size() < limits.views && has_view()) {
            const View& view = row_views_[taken_];
            entries += std::min<std::size_t>(view.tally(), limits.slots);
            if (!batch.views.empty() &&
                (batch.tally + view.tally() > limits.tally || entries > limits.entries))
                break;
            if (batch.views.empty() || taken_ == 0 ||
                batch.views.size() - layout.segment_starts[layout.segment_count() - 1] ==
                    limits.views_in_segment) {
                layout.segment_starts.push_back(to_index(batch.views.size()));
                layout.checksums.push_back(0);
                layout.rows.push_back(next_row_ - 1);
            }
            batch.views.push_back(view);
            batch.tally += view.tally();
            layout.view_weights.push_back(view.weight);
            ++layout.segment_starts.back();
            layout.checksums.back() += std::uint64_t{view.weight} * view.tally();
            layout.ends_with_whole_row = ++taken_ == row_views_.size();
        }
        return batch;
    }

private:
    bool has_view() {
        while (taken_ == row_views_.size() && next_row_ < row_count_) {
            row_views_ = views_of_row_(next_row_++);
            taken_ = 0;
        }
        return taken_ < row_views_.size();
    }

    std::size_t row_count_;
    std::function<std::vector<View>(std::size_t)> views_of_row_;
    std::size_t next_row_ = 0;
    std::vector<View> row_views_;
    std::size_t taken_ = 0;
};

}  // namespace nusselt
