#include "cpu/reduction.hpp"

#include "util/numbers.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

namespace nusselt::cpu {

namespace {

constexpr std::size_t tally_budget = 2048 * mebibyte;
constexpr std::size_t shares_per_thread = 4;

// Tests eight pixels at a time, which the compiler turns into vector code.
std::size_t end_of_run(const std::uint32_t* pixels, std::size_t start, std::size_t count) {
    constexpr std::size_t stride = 8;
    const std::uint32_t value = pixels[start];
    std::size_t end = start + 1;
    for (; end + stride <= count; end += stride) {
        std::uint32_t differences = 0;
        for (std::size_t i = 0; i < stride; ++i) differences |= pixels[end + i] ^ value;
        if (differences != 0) break;
    }
    while (end < count && pixels[end] == value) ++end;
    return end;
}

}  // namespace

Reduction::Reduction(const ImageShape& shape, const ReductionSetup& setup)
    : shape_(shape), setup_(setup), weight_before_(setup.weights.size() + 1) {
    std::partial_sum(setup.weights.begin(), setup.weights.end(), weight_before_.begin() + 1);
    const std::size_t affordable = tally_budget / (setup.slots.count() * sizeof(std::uint64_t));
    const std::size_t threads =
        std::clamp<std::size_t>(affordable, 1, std::min(omp_get_max_threads(), shape.layers));
    for (std::size_t i = 0; i < threads; ++i) tallies_.emplace_back(setup.slots.count());
}

void Reduction::reduce(std::span<const std::uint32_t> pixels, const BatchLayout& layout, RowBatch& rows) {
    const std::size_t share_count = plan_shares(layout);
    std::uint64_t invalid_pixels = 0;
#pragma omp parallel for schedule(dynamic) num_threads(static_cast<int>(tallies_.size())) reduction(+ : invalid_pixels)
    for (std::size_t i = 0; i < share_count; ++i) {
        Share& share = shares_[i];
        Tally& tally = tallies_[omp_get_thread_num()];
        for (std::size_t view = share.first_view; view < share.end_view; ++view) {
            invalid_pixels +=
                add_image(&pixels[view * shape_.stored_pixels()], layout.view_weights[view], tally);
        }
        share.slots.clear();
        share.sums.clear();
        tally.drain(share.slots, share.sums);
    }

    rows.clear();
    gather(std::span(shares_).first(share_count), rows);
    rows.invalid_pixels = invalid_pixels;
    for (std::size_t view = 0; view < layout.view_count(); ++view) {
        rows.stamps.push_back(pixels[view * shape_.stored_pixels() + shape_.pixels()]);
    }
}

std::size_t Reduction::plan_shares(const BatchLayout& layout) {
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

std::uint64_t Reduction::add_image(const std::uint32_t* pixels, std::uint64_t view_weight,
                                   Tally& tally) const {
    const std::size_t count = shape_.pixels();
    const bool natural = setup_.places == natural_places;
    std::uint64_t invalid_pixels = 0;
    for (std::size_t start = 0, end = 0; start < count; start = end) {
        end = end_of_run(pixels, start, count);
        const std::uint32_t slot =
            setup_.slots.of(natural ? pixels[start] : decode(pixels[start], setup_.places));
        tally.add(slot, view_weight * (weight_before_[end] - weight_before_[start]));
        if (slot != setup_.slots.invalid()) continue;
        const auto weights = setup_.weights.subspan(start, end - start);
        invalid_pixels += weights.size() - std::count(weights.begin(), weights.end(), 0U);
    }
    return invalid_pixels;
}

void Reduction::gather(std::span<const Share> shares, RowBatch& rows) {
    while (!shares.empty()) {
        std::size_t count = 1;
        while (count < shares.size() && shares[count].segment == shares[0].segment) ++count;
        if (count == 1) {
            rows.slots.insert(rows.slots.end(), shares[0].slots.begin(), shares[0].slots.end());
            rows.sums.insert(rows.sums.end(), shares[0].sums.begin(), shares[0].sums.end());
        } else {
            for (const Share& share : shares.first(count)) {
                for (std::size_t i = 0; i < share.slots.size(); ++i)
                    tallies_[0].add(share.slots[i], share.sums[i]);
            }
            tallies_[0].drain(rows.slots, rows.sums);
        }
        rows.starts.push_back(rows.slots.size());
        shares = shares.subspan(count);
    }
}

}  // namespace nusselt::cpu
