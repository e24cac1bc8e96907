#include "backends/ray/tile_batcher.hpp"

#include <omp.h>

#include <utility>

namespace nusselt::ocl {

// The first plans are small, so that the device soon has work. Another pass of a row adds only its beams.
RowRange TileBatcher::claim_rows() {
    constexpr std::size_t wanted_beams = 1 << 18;
    const std::size_t wanted_patches = std::size_t{2048} << std::min<std::size_t>(plan_count_++, 3);
    const Receivers& receivers = task_.job.receivers();
    const std::size_t first = rows_planned_;
    const rays::BeamPlan* last_plan = nullptr;
    for (std::size_t patches = 0, beams = 0; beams < wanted_beams && rows_planned_ < task_.row_count();
         ++rows_planned_) {
        const rays::BeamPlan* plan = task_.passes.empty() ? nullptr : task_.passes[rows_planned_].plan.get();
        if (plan != nullptr) beams += plan->beams.size();
        if (plan != nullptr && std::exchange(last_plan, plan) == plan) continue;
        if (patches >= wanted_patches) break;
        patches +=
            receivers.are_sensors() ? 1 : receivers.patches_of(task_.whole_index(rows_planned_)).size();
    }
    return {first, rows_planned_};
}

// Later plans are made ahead, each on one thread. A second team would make OpenMP's threads sleep between
// loops.
void TileBatcher::take_next_plan() {
    if (next_plans_.empty()) {
        const RowRange rows = claim_rows();
        plan_ = std::make_shared<rays::BeamPlan>(task_, rows.first, rows.end);
    } else {
        plan_ = next_plans_.front().get();
        next_plans_.pop_front();
    }
    const std::size_t ahead = omp_get_max_threads() < 8 ? 0 : 3;
    while (next_plans_.size() < ahead && rows_planned_ < task_.row_count()) {
        next_plans_.push_back(std::async(std::launch::async, [&task = task_, rows = claim_rows()] {
            omp_set_num_threads(1);
            return std::make_shared<rays::BeamPlan>(task, rows.first, rows.end);
        }));
    }
}

bool TileBatcher::has_tiles() {
    while (!plan_ || tile_ == plan_->tile_count()) {
        if (next_plans_.empty() && rows_planned_ == task_.row_count()) return false;
        take_next_plan();
        row_ = beam_ = tile_ = 0;
    }
    return true;
}

TileBatch TileBatcher::next(const TileLimits& limits) {
    TileBatch batch;
    if (!has_tiles()) return batch;
    batch.plan = plan_;
    batch.number = batch_count_++;
    const auto storage =
        std::make_shared<std::pair<std::vector<TileBatch::Segment>, std::vector<TileBatch::Account>>>();
    std::vector<TileBatch::Segment>& segments = storage->first;
    std::vector<TileBatch::Account>& accounts = storage->second;
    segments.reserve(plan_->row_starts.size() - row_);
    accounts.reserve(plan_->row_starts.size() - row_);
    batch.first_tile = tile_;
    const std::span beams(plan_->beams);
    const std::size_t first_beam = beam_;
    batch.first_footprint = beams[first_beam].first_footprint;
    const std::size_t slot_count = task_.job.columns().slots().count();
    while (tile_ < plan_->tile_count() && segments.size() < limits.segments) {
        while (plan_->row_starts[row_ + 1] <= beam_) ++row_;
        const std::uint64_t row_end = beams[plan_->row_starts[row_ + 1] - 1].end_tile();
        const std::uint64_t end = std::min(row_end, tile_ + limits.tiles_in_segment);
        TileBatch::Account account{plan_->first_row + row_, 0, beams[beam_].weight,
                                   tile_ == beams[plan_->row_starts[row_]].first_tile, end == row_end};
        bool is_wide = false;
        std::size_t end_beam = beam_;
        for (; end_beam < beams.size() && beams[end_beam].first_tile < end; ++end_beam) {
            const rays::PlannedBeam& beam = beams[end_beam];
            account.checksum += (std::min(beam.end_tile(), end) - std::max(beam.first_tile, tile_)) *
                                rays::tile_rays * beam.weight;
            is_wide |= beam.weight != account.weight;
        }
        const rays::PlannedBeam& last = beams[end_beam - 1];
        const std::size_t words =
            (is_wide ? 3 : 2) * std::min<std::size_t>((end - tile_) * rays::tile_rays, slot_count);
        const std::uint32_t first_footprint = std::min(batch.first_footprint, beams[beam_].first_footprint);
        const std::uint32_t end_footprint =
            std::max(batch.end_footprint, last.first_footprint + last.footprint_count);
        if (batch.work > 0 &&
            (end - batch.first_tile > limits.tiles || batch.max_words + words > limits.words ||
             std::max<std::size_t>(end_footprint - first_footprint, end_beam - first_beam) >
                 limits.footprints))
            break;
        batch.first_footprint = first_footprint;
        batch.end_footprint = end_footprint;
        segments.push_back({to_index(tile_ - batch.first_tile), to_index(end - batch.first_tile),
                            to_index(beam_ - first_beam), is_wide ? 1U : 0U});
        accounts.push_back(account);
        batch.beams = beams.subspan(first_beam, end_beam - first_beam);
        batch.max_words += words;
        batch.work = (end - batch.first_tile) * rays::tile_rays;
        beam_ = last.end_tile() == end ? end_beam : end_beam - 1;
        tile_ = end;
    }
    batch.segments = segments;
    batch.accounts = accounts;
    batch.storage = storage;
    return batch;
}

}  // namespace nusselt::ocl
