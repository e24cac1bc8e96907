#include "backends/interop/host_reduction.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace nusselt::cpu {

namespace {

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

// The batch size has allowed for one set of sums to each image.
Reduction::Reduction(const ImageShape& shape, const ReductionSetup& setup)
    : shape_(shape),
      setup_(setup),
      weight_before_(setup.weights.size() + 1),
      sums_(setup.slots.count(), shape.layers * setup.slots.count() * sizeof(std::uint64_t)) {
    std::partial_sum(setup.weights.begin(), setup.weights.end(), weight_before_.begin() + 1);
}

const RowBatch& Reduction::reduce(std::span<const std::uint32_t> pixels, const BatchLayout& layout) {
    std::atomic<std::uint64_t> invalid_pixels = 0;
    RowBatch& rows = sums_.sum(layout, [&](std::size_t view, Tally& tally) {
        invalid_pixels += add_image(&pixels[view * shape_.stored_pixels()], layout.view_weights[view], tally);
    });
    rows.invalid_pixels = invalid_pixels;
    for (std::size_t view = 0; view < layout.view_count(); ++view) {
        rows.stamps.push_back(pixels[view * shape_.stored_pixels() + shape_.pixels()]);
    }
    return rows;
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

}  // namespace nusselt::cpu
