#include "backends/sums/host_sums.hpp"

#include "base/numbers.hpp"

#include <omp.h>

#include <algorithm>

namespace nusselt::cpu {

namespace {

constexpr std::size_t shares_per_thread = 8;

std::size_t affordable_threads(std::size_t slot_count, std::size_t budget) {
    return std::clamp<std::size_t>(budget / (slot_count * sizeof(std::uint64_t)), 1, omp_get_max_threads());
}

}  // namespace

RowSums::RowSums(std::size_t slot_count, std::size_t budget) {
    for (std::size_t i = affordable_threads(slot_count, budget); i > 0; --i)
        tallies_.emplace_back(slot_count);
}

bool RowSums::suits(std::size_t slot_count, std::size_t budget) const {
    return tallies_.size() == affordable_threads(slot_count, budget) &&
           tallies_[0].slot_count() == slot_count;
}

RowBatch& RowSums::sum(const BatchLayout& layout, const std::function<void(std::size_t, Tally&)>& add_view) {
    const std::size_t share_count = plan_shares(layout);
#pragma omp parallel for schedule(dynamic) num_threads(static_cast <int>(tallies_.size()))
    for (std::size_t i = 0; i < share_count; ++i) {
        Share& share = shares_[i];
        Tally& tally = tallies_[omp_get_thread_num()];
        for (std::size_t view = share.first_view; view < share.end_view; ++view) add_view(view, tally);
        share.slots.clear();
        share.sums.clear();
        tally.drain(share.slots, share.sums);
    }
    gather(std::span(shares_).first(share_count));
    return rows_;
}

std::size_t RowSums::plan_shares(const BatchLayout& layout) {
    const std::size_t longest = divide_up(layout.view_count(), shares_per_thread * tallies_.size());
    std::size_t count = 0;
    for (std::size_t segment = 0; segment < layout.segment_count(); ++segment) {
        const std::size_t end = layout.segment_starts[segment + 1];
        for (std::size_t view = layout.segment_starts[segment]; view < end; view += longest) {
            if (count == shares_.size()) shares_.emplace_back();
            Share& share = shares_[count++];
            share.segment = segment;
            share.first_view = view;
            share.end_view = std::min(view + longest, end);
        }
    }
    return count;
}

void RowSums::gather(std::span<const Share> shares) {
    slots_.clear();
    sums_.clear();
    rows_ = {};
    while (!shares.empty()) {
        const std::size_t start = slots_.size();
        std::size_t count = 1;
        while (count < shares.size() && shares[count].segment == shares[0].segment) ++count;
        if (count == 1) {
            slots_.insert(slots_.end(), shares[0].slots.begin(), shares[0].slots.end());
            sums_.insert(sums_.end(), shares[0].sums.begin(), shares[0].sums.end());
        } else {
            for (const Share& share : shares.first(count)) {
                for (std::size_t i = 0; i < share.slots.size(); ++i)
                    tallies_[0].add(share.slots[i], share.sums[i]);
            }
            tallies_[0].drain(slots_, sums_);
        }
        rows_.extents.push_back({start, slots_.size() - start});
        shares = shares.subspan(count);
    }
    rows_.slots = slots_;
    rows_.sums = sums_;
}

}  // namespace nusselt::cpu
