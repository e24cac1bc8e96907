#include "raster/batcher.hpp"

namespace nusselt::raster {

Batch Batcher::next() {
    Batch batch;
    while (batch.views.size() < batch_size_) {
        if (dealt_ == row_views_.size()) {
            if (next_row_ == plan_.row_count()) break;
            row_views_ = plan_.views_of(next_row_++);
            dealt_ = 0;
            continue;
        }
        for (; dealt_ < row_views_.size() && batch.views.size() < batch_size_; ++dealt_) {
            batch.views.push_back(row_views_[dealt_]);
            batch.layout.view_weights.push_back(row_views_[dealt_].weight);
        }
        batch.layout.segment_starts.push_back(to_index(batch.views.size()));
        batch.rows.push_back(next_row_ - 1);
    }
    batch.ends_with_whole_row = dealt_ == row_views_.size();
    return batch;
}

}  // namespace nusselt::raster
